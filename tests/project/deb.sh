#!/bin/sh
# The Debian packages, unpacked outside the checkout.
. "$TEST_SOURCE/tests/support/tap.sh"

test_case 'the packages build, and lintian finds no error'
run "$TEST_SOURCE/scripts/make-deb" "$scratch/packages"
expect_status 0
for package in packages/*.deb; do
	expect dpkg-deb -x "$package" root
done
libdir=$scratch/root/usr/lib/$(dpkg-architecture -q DEB_HOST_MULTIARCH)

test_case 'the packaged command counts'
run env LD_LIBRARY_PATH="$libdir" root/usr/bin/tally stat --json -o counts -e page-faults:u -- true
expect_json '.events[0].value > 0' counts

test_case "the packaged library finds the packaged vendors' descriptions"
run env LD_LIBRARY_PATH="$libdir" root/usr/bin/tally list --json --cpu skylake L2_RQSTS.MISS
cp stdout with-pack
rm root/usr/share/tally/linux.pack
run env LD_LIBRARY_PATH="$libdir" root/usr/bin/tally list --json --cpu skylake L2_RQSTS.MISS
expect_json '.events[0].name == "L2_RQSTS.MISS"' with-pack
[ -e /usr/share/tally/linux.pack ] || expect_not cmp with-pack stdout

test_case 'the drop-ins include versions 3 and 2 of libpfm'
for version in 3 2; do
	expect [ -f "$libdir/tally/pfm$version/libpfm.so.$version" ]
	expect [ -f "$libdir/pkgconfig/tally-pfm$version.pc" ]
	expect [ -f "root/usr/include/tally/pfm$version/perfmon/pfarg.h" ]
done

test_case "nothing stands where the system's libpfm4 or PAPI does"
run find root -path '*/tally/*' -prune -o \( -name '*pfm*' -o -name '*papi*' -o -name perfmon \) \
	! -name 'tally*' -print
expect_stdout ''
for package in packages/*.deb; do
	run dpkg-deb -I "$package" shlibs
	expect_not grep -E 'pfm|papi' stdout
done

finish
