# The project's tasks. Meson does the building, in a folder of build/ for each variant.

.PHONY: all install run test test-full bench arm64 data clean
.NOTPARALLEL:

all:
	@scripts/build release

install: all
	@meson install -C build/release --no-rebuild

run:
	@scripts/install-packages build pack
	@scripts/build release
	@scripts/tour

test:
	@scripts/install-packages build pack cross test
	@scripts/test

test-full:
	@scripts/install-packages build pack cross test
	@scripts/test --full

bench:
	@scripts/install-packages build pack cross test
	@scripts/bench $(ONLY)

arm64:
	$(if $(DESTDIR),,$(error name the folder to install under: make arm64 DESTDIR=D))
	@scripts/install-packages build cross
	@scripts/build arm64
	@meson install -C build/arm64 --no-rebuild --destdir '$(abspath $(DESTDIR))'

clean:
	rm -rf build
