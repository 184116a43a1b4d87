#!/bin/sh
# paranoid.sh LEVEL: what a user with no privileges is told at that level.
. "$TEST_SOURCE/tests/support/tap.sh"

level=$1

# expect_verdict HIGHEST-LEVEL-THAT-ALLOWS-IT CHECK ARGUMENT-OF-STAT...
expect_verdict() {
	highest=$1
	check=$2
	shift 2
	test_case "$check at level $level"
	run tally stat "$@" -- /bin/true
	if [ "$level" -le "$highest" ]; then
		expect_status 0
		expect_json ".checks[] | select(.id == \"$check\") | .ok" checks
		return
	fi
	expect_status 2
	expect_stderr_has "perf_event_paranoid is $level"
	expect_stderr_has "perf_event_paranoid=$highest"
	[ "$level" = 3 ] || expect_json ".checks[] | select(.id == \"$check\") |
		.ok == false and (.hint | contains(\"paranoid=$highest\"))" checks
}

tally doctor --json >checks
expect_verdict 2 paranoid -e instructions:u
expect_verdict 1 kernel_level -e instructions:k
expect_verdict 1 kernel_level -e context-switches
expect_verdict 0 system_wide -a -e cycles

test_case 'the summary agrees'
expect_json ".can_count_hardware == ($level < 3)" checks

if [ "$level" != 3 ]; then
	test_case "another user's process is refused for that reason, and a narrowed metric counts"
	run tally stat -e faults -p 1 true
	expect_stderr_has 'may not trace task 1'
	run tally list --json --metrics page_fault_rate
	expect_json '.metrics[0].countable'
fi

finish
