#!/bin/sh
# What a user with no privileges can count at each level, and is told. Runs as root, to set it.
. "$TEST_SOURCE/tests/x86/count/common.sh"

as_user() {
	run su tester -c "$*"
}

# expect_verdict HIGHEST-LEVEL-THAT-ALLOWS-IT COUNT ARGUMENT-OF-STAT...
expect_verdict() {
	highest=$1 count=$2
	shift 2
	test_case "$* at level $level"
	as_user tally stat -x'\;' "$@" -- work 1000 kernel=10
	if [ "$level" -le "$highest" ]; then
		expect_status 0
		expect_equal "$(counts)" "$count"
	else
		expect_status 2
		expect_stderr_has "perf_event_paranoid is $level"
		expect_stderr_has "perf_event_paranoid=$highest"
	fi
}

for level in 3 2 1 0 -1; do
	sysctl -qw kernel.perf_event_paranoid=$level
	expect_verdict 2 450000 -e instructions:u
	expect_verdict 1 4500 -e instructions:k
	expect_verdict 0 454500 -a -e instructions
	expect_verdict 0 "$(count_of 1010 0x104)" -e amd_l3/event=4,umask=1/
	[ $level -le 2 ] || continue

	test_case "an event with no modifier counts all that level $level allows, and says so"
	as_user tally stat -x, -e instructions -- work 1000 kernel=10
	case $level in
	2) expect grep '^450000,,instructions:u,' stderr ;;
	*) expect grep '^454500,,instructions,' stderr ;;
	esac
done

finish
