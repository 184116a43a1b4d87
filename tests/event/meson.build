foreach name : ['grammar', 'round-trip', 'vendors']
  test('event/' + name, executable(name, name + '.c', dependencies: [test_dep, internals_dep]))
endforeach
