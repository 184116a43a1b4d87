test('pfm2/calls', executable('calls', 'calls.c', dependencies: [test_dep, pfm2_dep]))
