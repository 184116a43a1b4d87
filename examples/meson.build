# check-event.c is built by tests/pfm4, with each set of headers.
examples = []
foreach name : ['count-loop', 'plan-events']
  examples += executable(name, name + '.c', dependencies: libtally_dep)
endforeach

if not meson.is_cross_build() and add_languages('cpp', required: false, native: false)
  examples += executable('count-loop-cpp', 'count-loop.cpp', dependencies: libtally_dep)
endif
