x86_plans = executable('plans', 'plans.c', 'pool.c', 'judge.c', dependencies: [ask_dep, simpmu_dep])

# Between them the quick ones have most kinds of rule.
quick = ['ivb-smt-on', 'skx-smt-off', 'adl-smt-on', 'zen4-smt-on', 'spr-guest-smt-on']

foreach line : fs.read('../models').split('\n')
  if line == '' or line.startswith('#')
    continue
  endif
  model = line.split()[0]
  foreach smt : ['on', 'off']
    name = model + '-smt-' + smt
    test('x86/plans-' + name, x86_rig, args: ['--smt', smt, model, x86_plans],
      suite: name in quick ? 'x86' : ['x86', 'full'],
    )
  endforeach
endforeach

# CPUs with rules of their own, which differ from a model only in these settings.
foreach name, model : {
  'core2': ['--set', 'model=0x17', '--set', 'version=2', '--set', 'general=2', 'nhm'],
  'bonnell': ['--set', 'model=0x1c', '--set', 'stepping=10', '--set', 'general=2', 'nhm'],
  'jaketown': ['--set', 'model=0x2d', 'snb'],
  'ivytown': ['--set', 'model=0x3e', 'ivb'],
  'knightslanding': ['--set', 'model=0x57', 'slm'],
  'goldmontplus': ['--set', 'model=0x7a', 'glm'],
}
  test('x86/plans-' + name, x86_rig, args: [model, x86_plans], suite: ['x86', 'full'])
endforeach

# The rules are those of Linux 6.12. For these models Linux 6.1 has the same.
foreach model : ['skx', 'icx']
  test('x86/plans-@0@-linux-6.1'.format(model), x86_rig,
    args: ['--kernel', '6.1', '--parallel', model, x86_plans],
    suite: ['x86', 'full'],
  )
endforeach
