# A flat image for the bare machine. A sanitized build only records how it is compiled, for
# clang-tidy.
executable('monitor', 'start.S', 'monitor.c', 'pmu.c',
  dependencies: simpmu_dep,
  c_args: [
    '-ffreestanding', '-fno-pic', '-mgeneral-regs-only', '-mno-red-zone', '-fno-stack-protector',
    '-fcf-protection=none', '-fno-strict-aliasing',
  ],
  link_args: [
    '-nostdlib', '-static', '-no-pie', '-Wl,--oformat=binary,--build-id=none',
    '-Wl,-T,' + meson.current_source_dir() / 'monitor.ld',
  ],
  link_depends: 'monitor.ld',
  build_by_default: not is_disabler(x86_rig),
)
