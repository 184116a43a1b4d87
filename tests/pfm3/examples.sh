#!/bin/sh
# The examples of the register level do what they say.
. "$TEST_SOURCE/tests/support/tap.sh"

# example PMU NAME ARGUMENT...
example() {
	pmu=$1
	program=$TEST_BUILD/examples/pfm3-$2
	shift 2
	run env LIBPFM_FORCE_PMU="$pmu" "$program" "$@"
}

test_case 'every event is listed with its code, counters and masks'
example 33,3 list-events
expect_status 0
expect_equal "$(awk '/ code / { print $1 }' stdout)" \
	"$(tail -n +2 "$TEST_SOURCE/tests/cases/pentium4-events.tsv" | cut -f 2)"
expect_stdout_has 'IOQ_ACTIVE_ENTRIES code 0x1a counters 9 10'
expect_stdout_has ':TAG3 0x80000'

test_case 'a set is dispatched'
example 33 dispatch IOQ_ACTIVE_ENTRIES:OWN
expect_stdout 'PMC38 at 0x3a3 = 0x34400004
PMC54 at 0x362 = 0x403d000
PMD9 at 0x302 counts IOQ_ACTIVE_ENTRIES:OWN'

test_case 'diagnostics say why a set does not fit, and where they are told to'
export LIBPFM_VERBOSE=1
example 36 dispatch MUL DIV
expect_status 1
expect_stderr_has 'both need counter 1'
export LIBPFM_DEBUG_STDOUT=1
example 36 dispatch MUL
expect_stdout_has '[IA32_PERFEVTSEL1(pmc1)=0x510012]'
unset LIBPFM_VERBOSE LIBPFM_DEBUG_STDOUT

test_case 'reset values on generic IA-64'
example 1 reset-values
expect_stdout "PMC0 0x1
$(seq -f 'PMC%g 0x0' 7)"

test_case 'the native example'
run "$TEST_BUILD/examples/write-registers" skylake L2_RQSTS.MISS:u
expect_stdout '# pass 1 on cpu
wrmsr 0x186 0x413f24 # IA32_PERFEVTSEL0
wrmsr 0x38f 0x1 # IA32_PERF_GLOBAL_CTRL
rdmsr 0xc1 # L2_RQSTS.MISS:u'

finish
