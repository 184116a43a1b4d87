foreach name : ['samples', 'packs']
  test('import/' + name, find_program(name + '.sh'), depends: [tally_exe, tally_import_exe], timeout: 60)
endforeach
