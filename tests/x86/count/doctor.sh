#!/bin/sh
# doctor.sh ALL FREE: `tally doctor` as root, with --background, on a CPU of one kind. It has
# ALL general counters, of which the watchdog leaves FREE.
. "$TEST_SOURCE/tests/x86/count/common.sh"

all=$1 free=$2

# examine COMMAND...: leaves a line for each check in the file `checks`.
examine() {
	run "$@"
	jq -r '"can count \(.can_count_hardware)", (.checks[] | "\(.id) \(.ok) \(.finding) / \(.hint)")' \
		stdout >checks
}

expect_check() {
	expect grep -e "^$1" checks
}

test_case 'the doctor finds a PMU that counts, its table, and the watchdog'
examine tally doctor --json
expect_status 0
expect_check 'can count true'
expect_check 'pmu_counts true'
expect_check 'cpu_table true'
expect_check 'user_reads true a thread can read its counters without a system call'
expect_check 'watchdog false .*nmi_watchdog=0'
expect_check "counters .* $free of $all general counters are free"

test_case 'its cure frees every counter'
sysctl -qw kernel.nmi_watchdog=0
examine tally doctor --json
expect_check 'watchdog true'
expect_check "counters true $all of $all general counters are free"

test_case 'it sees the counters that perf has pinned'
examine perf stat -o /dev/null -a -e r1c4:D,r2c4:D -- tally doctor --json
expect_check "counters false $((all - 2)) of $all general counters are free / stop the profilers"

test_case 'it sees that reads in user space are switched off'
echo 0 >/sys/bus/event_source/devices/cpu/rdpmc
examine tally doctor --json
expect_check 'user_reads false .*devices/cpu/rdpmc'

test_case 'it tells a user what level 2 and level 3 withhold'
examine su tester -c 'tally doctor --json'
expect_check 'can count true'
expect_check 'kernel_level false .*paranoid=1'
expect_check 'system_wide false .*paranoid=0'
sysctl -qw kernel.perf_event_paranoid=3
examine su tester -c 'tally doctor --json'
expect_check 'can count false'
expect_check 'paranoid false .*paranoid=2'

finish
