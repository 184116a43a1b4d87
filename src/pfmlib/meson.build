library_sources += files('encode.c', 'info.c', 'members.c', 'outsiders.c', 'topdown.c')
