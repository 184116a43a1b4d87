debians_libpfm = run_command(cc.cmd_array(), '-print-file-name=libpfm.so.4', check: true).stdout().strip()

differential = executable('differential', 'differential.c', 'answers.c', '../../import/recorder/peer.c',
  include_directories: private_headers,
  dependencies: [test_dep, system_deps],
  export_dynamic: true,
)
test('pfm4/differential', differential, args: [pfm4, debians_libpfm], timeout: 60)
test('pfm4/guest-differential', guest, args: [differential, pfm4, 'libpfm.so.4'], suite: 'guest', timeout: 60)
