test('examples/run', find_program('run.sh'), depends: examples)
test('examples/guest', guest, args: ['--user', files('run.sh'), examples], suite: 'guest')
