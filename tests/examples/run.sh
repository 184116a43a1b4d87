#!/bin/sh
# The examples do what they say.
. "$TEST_SOURCE/tests/support/tap.sh"

examples=$TEST_BUILD/examples

test_case 'planning needs no counter'
run "$examples/plan-events" zen4 fp_ret_sse_avx_ops.all,r1,r2,r4,r5
expect_stdout_has '2 passes'
expect_stdout_has watchdog

tally probe task-clock:u >/dev/null 2>&1 || finish

test_case 'papi-count counts the pages that it touches'
run "$examples/papi-count"
expect grep -x '1[0-2][0-9][0-9] page faults' stdout

for example in count-loop count-loop-cpp; do
	[ -e "$examples/$example" ] || continue
	test_case "$example counts its loop"
	run "$examples/$example"
	expect_status 0
	expect grep '^task-clock:u.* [1-9][0-9]\{5,\}' stdout
done

finish
