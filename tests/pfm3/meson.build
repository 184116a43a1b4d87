foreach name : ['calls', 'cases', 'models', 'pentium4']
  test('pfm3/' + name,
    executable(name, name + '.c', 'chip.c',
      dependencies: [test_dep, pfm3_dep, libtally_dep, system_deps],
    ),
    timeout: 60,
  )
endforeach
test('pfm3/examples', find_program('examples.sh'), depends: register_examples)
test('pfm3/installed', find_program('installed.sh'),
  args: [get_option('prefix'), get_option('libdir')],
  suite: 'plain',
)
