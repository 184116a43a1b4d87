#!/bin/sh
. "$TEST_SOURCE/tests/support/tap.sh"

rig=$TEST_SOURCE/tests/x86/run

test_case "the guest's output, errors and exit status come back unchanged"
# shellcheck disable=SC2016
run "$rig" --user --sysctl kernel.perf_event_paranoid=1 --with perf zen3 sh -c '
	id -u
	jq . /proc/sys/kernel/perf_event_paranoid
	perf stat -x, -e instructions:u work 1000 2>&1 | cut -d, -f1
	printf %s "$0" >&2
	exit 7' "it's \$x"
expect_status 7
expect_stdout "1000
1
450000"
expect_stderr "it's \$x"

test_case 'a model can be unknown to Linux and lack an event, and a CPU can go offline and come back'
run "$rig" --set model=0xee --set absent=0x10 spr sh -c '
	cd /sys/devices
	cat cpu/caps/pmu_name
	ls cpu/events | grep cache
	echo 0 >system/cpu/cpu1/online && cat system/cpu/online
	echo 1 >system/cpu/cpu1/online && work cpu=1 rate=0xc0'
expect_status 0
expect_stdout 'generic_arch_v5+
cache-references
0
450'

test_case 'an unknown model is refused'
run "$rig" z80 true
expect_status 125

finish
