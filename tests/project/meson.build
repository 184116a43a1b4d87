test('project/flow', find_program('flow.sh'))
test('project/threads', executable('threads', 'threads.c', dependencies: [test_dep, libtally_dep]),
  suite: 'threads',
)

foreach name : ['install', 'abi']
  test('project/' + name, find_program(name + '.sh'),
    args: [get_option('prefix'), get_option('libdir')],
    suite: 'plain',
  )
endforeach

test('project/deb', find_program('deb.sh'), suite: ['plain', 'full'])
