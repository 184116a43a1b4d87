#!/bin/sh
# installed.sh PREFIX LIBDIR: versions 3 and 2 as their users get them.
. "$TEST_SOURCE/tests/support/tap.sh"

prefix=$scratch/root$1
libdir=$prefix/$2
meson install -C "$TEST_BUILD" --no-rebuild --destdir "$scratch/root" >/dev/null || exit

flags() {
	PKG_CONFIG_PATH=$libdir/pkgconfig pkg-config --define-variable=prefix="$prefix" "$@"
}

for version in 3 2; do
	headers=$prefix/include/tally/pfm$version/perfmon
	folder=$libdir/tally/pfm$version

	test_case "version $version: each header stands alone, in old C and in C++"
	for header in "$headers"/*.h; do
		for compile in 'cc -std=gnu89 -x c' 'c++ -x c++'; do
			# shellcheck disable=SC2046,SC2086
			expect $compile -Wall -Wextra -Werror -fsyntax-only $(flags --cflags tally-pfm$version) "$header"
		done
	done

	test_case "version $version: the library has the functions of the headers, and no other name"
	cat "$headers/pfmlib.h" "$headers/perfmon.h" | cc -E -P -I"$headers/.." - |
		grep -Eo '\b(pfm2?_[a-z_]+|perfmonctl)\(' | grep -v regmask | tr -d '(' | sort -u >declared
	nm -D --defined-only "$folder/libpfm.so.$version" | awk '{ print $3 }' | sort >defined-$version
	expect grep dispatch_events declared
	run diff declared defined-$version
	expect_status 0

	test_case "version $version: a program is built through pkg-config, and loads it"
	write_file main.c '#include <stdio.h>' '#include <perfmon/pfmlib.h>' \
		'int main(void) { unsigned int v; pfm_get_version(&v); printf("%x\n", v); return pfm_initialize(); }'
	# shellcheck disable=SC2046
	expect cc -o program main.c $(flags --cflags --libs tally-pfm$version)
	run env LD_LIBRARY_PATH="$folder" TALLY_CPU=zen4 ./program
	expect_status 0
	expect grep "^${version}000[0a]\$" stdout
	run env LD_LIBRARY_PATH="$folder" ldd ./program
	expect_stdout_has "$folder/libpfm.so.$version"
done

test_case 'version 2 has a namespace of its own'
expect_not grep -v '^pfm2_' defined-2

finish
