foreach name : ['machines', 'options']
  test('context/' + name, executable(name, name + '.c', dependencies: [test_dep, libtally_dep]))
endforeach

test('context/broadwell', find_program('broadwell.sh'), depends: tally_exe)
