catalog_sources = files('image.c', 'name.c')
