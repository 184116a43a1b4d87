library_sources += files('catalog.c', 'cpu_id.c', 'image.c', 'layers.c', 'name.c', 'pmu.c')
