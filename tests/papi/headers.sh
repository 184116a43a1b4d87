#!/bin/sh
# Our headers give every constant, size and offset the value that each version of PAPI does, and
# our libraries answer a long series of calls as it does.
. "$TEST_SOURCE/tests/support/tap.sh"
. "$TEST_SOURCE/tests/papi/libraries.sh"

headers=$TEST_SOURCE/compat/papi/include
echo '#include <papi.h>' >include.c

# Prints a program that prints all that the headers in $1 define. The members of their structs
# are taken from the compiler's debugging information, bit fields too.
write_constants() {
	cat include.c
	echo 'int printf(const char *, ...); int main(void) {'
	{
		cc -I"$1" -E -dM include.c | awk '$2 !~ /\(/ && NF > 2 { print $2 }'
		cc -I"$1" -E -P include.c | grep -Eo '\b[A-Za-z_0-9]+\b'
	} | grep -Ex 'PAPIF?_[A-Z_0-9]+(_idx)?|USER_EVENT.*' | sort -u |
		sed 's/.*/printf("& %lld\\n", (long long)(&));/'
	echo '}'
}

# layouts FLAG...: the name, offset and size of each member of each of PAPI's types.
layouts() {
	{
		cat include.c
		cc "$@" -E -P include.c | grep -Eo '\bPAPI_[a-z_]+_t\b' | sort -u | sed 's/.*/& of_&;/'
	} >types.c
	cc "$@" -g -shared -fPIC -o types.so types.c
	abidw --no-show-locs --no-corpus-path types.so | awk -F"'" '
		function after(key) { for (i = 1; i < NF; i += 2) if ($i ~ " " key "=$") return $(i + 1) }
		/<(class|union)-decl / { type = after("name"); print type, after("size-in-bits") }
		/<data-member / { offset = after("layout-offset-in-bits") + 0; inside = 1 }
		/<var-decl / && inside { print type "." after("name"), offset; inside = 0 }
		/<elf-symbol / { print after("name"), after("size") }' | sort
}

exports() {
	nm -D --defined-only "$1" | awk '{ print $3 }' | grep -v '^_' | sort
}

# compare MINOR THEIR-HEADERS THEIR-LIBRARIES
compare() {
	our_flags="-I$headers -DTALLY_PAPI_MINOR=$1"
	write_constants "$2" >constants.c
	expect cc -I"$2" -o theirs constants.c
	# shellcheck disable=SC2086
	expect cc $our_flags -o ours constants.c
	expect_equal "$(./ours)" "$(./theirs)"
	expect [ "$(./ours | wc -l)" -gt 450 ]

	layouts -I"$2" >theirs.txt
	# shellcheck disable=SC2086
	layouts $our_flags >ours.txt
	run diff theirs.txt ours.txt
	expect_status 0
	expect grep -x '_papi_hw_info 11840' ours.txt
	expect grep '^_papi_component_option.inherit [1-9]' ours.txt

	exports "$3/libpapi.so.7.$1" >theirs.txt
	exports "$drop_in/libpapi.so.7.$1" >ours.txt
	expect_equal "$(comm -23 theirs.txt ours.txt)" ''
	expect_equal "$(grep -c '^PAPI_' ours.txt)" 89
	expect_equal "$(grep -Eivc '^papi(f?)_' ours.txt)" 0

	expect cc -w -I"$2" -o transcript "$TEST_SOURCE/tests/papi/transcript.c" "$3/libpapi.so.7.$1" -Wl,-rpath-link,"$3"
	theirs env LD_LIBRARY_PATH="$3" ./transcript >theirs.txt 2>/dev/null
	run ours env LD_TRACE_LOADED_OBJECTS=1 ./transcript
	expect_stdout_has "$drop_in/libpapi.so.7.$1"
	ours ./transcript >ours.txt
	run diff theirs.txt ours.txt
	expect_status 0
	expect [ "$(wc -l <ours.txt)" -gt 150 ]
}

test_case 'as PAPI 7.0'
compare 0 /usr/include "$(dirname "$(cc -print-file-name=libpapi.so.7.0)")"

test_case 'as PAPI 7.2'
! has_newer || compare 2 "$newer/include" "$newer/lib"

test_case 'the header stands alone, in C and in C++'
expect cc -std=c99 -pedantic -Wall -Wextra -Werror -fsyntax-only -I"$headers" include.c
expect c++ -Wall -Wextra -Werror -fsyntax-only -I"$headers" -x c++ include.c

test_case 'the Fortran constants, in both source forms'
# write_program INCLUDE-LINE
write_program() {
	printf '      program values\n      implicit none\n%s\n' "$1"
	awk '/^#define/ { print "      print *," $2 }' /usr/include/fpapi.h
	echo '      end'
}
write_program '#include "fpapi.h"' >macros.F
write_program "      include 'f77papi.h'" >fixed.f
write_program "      include 'f90papi.h'" >free.f90
expect gfortran -I/usr/include -o theirs free.f90
for source in macros.F fixed.f free.f90; do
	expect gfortran -I"$drop_in" -o ours $source
	expect_equal "$(./ours)" "$(./theirs)"
done

test_case 'the Fortran routines'
expect gfortran -I"$drop_in" -o routines "$TEST_SOURCE/tests/papi/routines.f90" -lpapi
expect_both_load ./routines
theirs ./routines >theirs.txt 2>/dev/null
ours ./routines >ours.txt
run diff theirs.txt ours.txt
expect_status 0
expect grep -x 'name *perf::PAGE-FAULTS *0' ours.txt

finish
