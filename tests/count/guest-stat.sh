#!/bin/sh
# guest-stat.sh SPIN: from a vendor's name to an exact count, through the kernel's own Arm driver.
. "$TEST_SOURCE/tests/support/tap.sh"

spin=$1
twelve=$(for n in 1 2 3 4 5 6 7 8 9 10 11 12; do printf 'INST_RETIRED:u:name=e%s ' $n; done)

test_case 'the CPU is recognised as a Neoverse N1'
run tally encode --json L3D_CACHE_REFILL
expect_json '.events[0] | .config == "0x2a" and .type != null'
run tally doctor --json
expect_json '.checks[] | select(.id == "cpu_table") | .finding | contains("neoverse-n1")'
expect_json '.checks[] | select(.id == "counters") | .finding == "6 of 6 general counters are free"'
[ -e /proc/sys/kernel/perf_user_access ] && cure=perf_user_access=1 || cure='Linux 5.17'
expect_json ".checks[] | select(.id == \"user_reads\") | .hint | contains(\"$cure\")"

test_case 'stat counts a program of 2,000,005 instructions exactly'
run tally stat --json -o counts -e INST_RETIRED:u,cycles:u -- "$spin"
expect_status 0
expect_json '[.events[] | [.name, .value, .status]] ==
	[["INST_RETIRED:u", 2000005, "exact"], ["cycles:u", 2000005, "exact"]]' counts

test_case 'twelve events are exact in two passes'
run tally stat --json -o counts --passes --with cycles:u -e "$twelve" -- "$spin"
expect_json '.passes == 2 and (.events | length == 13 and all(.value == 2000005 and .status == "exact"))' counts
expect_json '.events[0] | .samples == 2 and .stddev == 0' counts

test_case 'an event whose turn never comes is not counted'
run tally stat --json -o counts -e "$twelve" -- /bin/true
expect_json '.events[-1] | .status == "not_counted" and .value == null and .running == 0' counts

test_case 'ipc and presets are exact'
run tally stat --json -o counts -e ipc:u,PAPI_TOT_INS:u -- "$spin"
expect_json '[.metrics[] | [.name, .value, .status]] ==
	[["ipc:u", 1, "exact"], ["PAPI_TOT_INS:u", 2000005, "exact"]]' counts

test_case 'an event is narrowed to what this user may count'
run tally stat -e instructions -- "$spin"
expect grep '2,000,005  *instructions:u' stderr

finish
