image_header = custom_target('image',
  output: ['builtin_image.h', 'builtin_image'],
  depfile: 'builtin_image.d',
  command: [make_image, meson.current_source_dir(), 'image', '@OUTPUT1@', '@DEPFILE@'],
)[0]

bundle_header = custom_target('bundle',
  output: ['bundle.h', 'bundle'],
  depfile: 'bundle.d',
  command: [make_image, meson.current_source_dir(), 'bundle', '@OUTPUT1@', '@DEPFILE@'],
)[0]

if get_option('linux_source') != '' and fs.exists(get_option('linux_source'))
  linux_pack = custom_target('pack',
    output: 'linux.pack',
    command: [
      make_image, meson.current_source_dir(), 'pack', '@OUTPUT@', '@DEPFILE@',
      get_option('linux_source'),
    ],
    depfile: 'linux.pack.d',
    install: true,
    install_dir: get_option('datadir') / 'tally',
  )
else
  linux_pack = []
endif

# The library looks for the pack in ../share/tally, in the build folder as in an installation.
run_command('mkdir', '-p', meson.project_build_root() / 'share', check: true)
run_command('ln', '-sfn', '../data', meson.project_build_root() / 'share/tally', check: true)
