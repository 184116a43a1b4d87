# Opening a context and encoding a name runs only these. Linked first and side by side, they lie in
# the pages that the loader has already mapped, and each page fault saved is a tenth of start-up.
library_sources = files(
  'base/arena.c', 'base/error.c', 'base/span.c', 'base/text.c',
  'catalog/catalog.c', 'catalog/image.c', 'catalog/name.c', 'catalog/pmu.c',
  'host/identify.c', 'host/pack.c',
  'context/context.c', 'context/cores.c', 'context/encode.c', 'context/packs.c', 'context/pmus.c',
  'event/attr.c', 'event/encode.c', 'event/modifiers.c', 'event/parse.c', 'event/syntax.c',
  'pfm/tables.c', 'pfm/choose.c', 'pfm/combine.c', 'pfmlib/members.c', 'pfmlib/encode.c',
) + base_sources

foreach folder : [
  'catalog', 'pfm', 'event', 'plan', 'registers', 'metric', 'host', 'count', 'context', 'pfmlib',
  'region', 'verify',
]
  if fs.exists(folder / 'meson.build')
    subdir(folder)
  endif
endforeach

# The image goes last, to keep out of their way. The compiler does not see a file that the assembler
# includes, so a header stands for it.
library_sources += [files('catalog/builtin.c'), image_header]

system_deps = [cc.find_library('m'), cc.find_library('dl', required: false), dependency('threads')]

quick_flags = [
  '-fno-semantic-interposition',
  '-fno-plt',
  # On arm64 an atomic exchange would else be a call, which asks what the CPU has each time.
  host_machine.cpu_family() == 'aarch64' ? cc.get_supported_arguments('-mno-outline-atomics') : [],
  # GCC clears a struct with `rep stos`, whose start-up is much of an encoding's cost.
  cc.get_supported_arguments('-mmemset-strategy=unrolled_loop:256:noalign,libcall:-1:noalign'),
]

internals = static_library('internals', library_sources,
  include_directories: private_headers,
  dependencies: system_deps,
  c_args: [
    quick_flags,
    '-DTALLY_DATADIR="@0@"'.format(get_option('prefix') / get_option('datadir')),
  ],
  pic: true,
)
internals_dep = declare_dependency(
  link_with: internals,
  include_directories: private_headers,
  dependencies: system_deps,
)

libtally = shared_library('tally',
  link_whole: internals,
  dependencies: system_deps,
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'libtally.map',
    # Threads that have regions run our destructor as they exit, so dlclose() must not unmap it.
    '-Wl,-z,now,-z,nodelete,-Bsymbolic-functions',
  ],
  link_depends: 'libtally.map',
  version: meson.project_version(),
  install: true,
)
libtally_dep = declare_dependency(link_with: libtally, include_directories: public_headers)
