test('data/new-cpu', find_program('new-cpu.sh'), depends: [make_image, tally_exe], timeout: 60)
