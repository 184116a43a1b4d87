library_sources += files('catalog.c', 'cpu_id.c', 'image.c', 'name.c', 'pmu.c')
