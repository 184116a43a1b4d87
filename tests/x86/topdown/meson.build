shares_exe = executable('shares', 'shares.c', dependencies: [test_dep, libtally_dep, simpmu_dep])

register = files('register.sh')
in_guest = files('guest.sh')
as_guest = []
foreach setting : ['guest=1', 'version=2', 'general=8', 'fixed=0x7', 'capabilities=0x2000', 'offcore=0']
  as_guest += ['--set', setting]
endforeach

quick = {
  'spr': ['--with', 'perf', 'spr', register, '6'],
  'shares-spr': ['--background', 'spr', shares_exe],
  'spr-guest': ['spr-guest', in_guest, '6'],
  'adl': ['adl', files('hybrid.sh')],
}
slow = {
  'icx': ['--with', 'perf', 'icx', register, '5'],
  'gnr': ['--with', 'perf', 'gnr', register, '6'],
  'shares-icx': ['icx', shares_exe],
  'shares-spr-6.1': ['--kernel', '6.1', '--smt', 'off', '--background', 'spr', shares_exe],
  'icx-guest': [as_guest, 'icx', in_guest, '5'],
  'emr-guest': [as_guest, 'emr', in_guest, '6'],
  'gnr-guest': [as_guest, 'gnr', in_guest, '6'],
  'spr-guest-6.1': ['--kernel', '6.1', '--smt', 'off', 'spr-guest', in_guest, '6'],
}

foreach name, arguments : quick
  test('x86/topdown-' + name, x86_rig, args: arguments, suite: 'x86')
endforeach
foreach name, arguments : slow
  test('x86/topdown-' + name, x86_rig, args: arguments, suite: ['x86', 'full'])
endforeach
