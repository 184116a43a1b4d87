#!/bin/sh
# guest.sh WIDTH: top-down from general counters, where a hypervisor withholds the register.
# shellcheck disable=SC2086
. "$TEST_SOURCE/tests/x86/topdown/common.sh"

width=$1

# Of 300 cycles: undelivered, back-end and retired slots, by the codes that Intel publishes.
work set=0x19c,$((150 * width)) set=0x2a4,$((75 * width)) set=0x2c2,$((60 * width))
level1='frontend_bound=50 backend_bound=25 retiring=20 bad_speculation=5'

test_case 'level 1 and ipc are exact'
run tally stat --json -o counts -M topdown1,ipc -- work 1000
expect_metrics 0.001 exact $level1 ipc=1.5

if [ "$width" = 6 ]; then
	# Cycles with no delivery, and the slots of mispredicts, memory and heavy operations.
	work set=0x600019c,90 set=0x8a4,54 set=0x10a4,180 set=0x1c2,90
	level2='fetch_latency=30 fetch_bandwidth=20 branch_mispredicts=3 machine_clears=2
		memory_bound=10 core_bound=15 heavy_operations=5 light_operations=15'

	test_case 'beside the watchdog, both levels and ipc need turns or passes'
	run tally stat --json -o counts -M topdown,ipc -- work spread=1000000
	expect_metrics 1 estimated $level1 $level2
	expect_metrics 0.01 estimated ipc=1.5
	run tally stat --json -o counts -M topdown,ipc --passes -- work 1000
	expect_metrics 0.001 exact $level1 $level2 ipc=1.5

	test_case 'without it, as in most virtual machines, they fit'
	echo 0 >/proc/sys/kernel/nmi_watchdog
	run tally stat --json -o counts -M topdown,ipc -- work 1000
	expect_metrics 0.001 exact $level1 $level2 ipc=1.5
fi

test_case 'slots and its shares are unavailable, and the cures work'
for event in slots TOPDOWN.SLOTS; do
	run tally probe $event
	expect_status 2
	expect_stderr_has 'virtual machine'
	expect_stderr_has 'hint: count TOPDOWN.SLOTS_P'
done
expect_counts $((300000 * width)) -e TOPDOWN.SLOTS_P -- work 1000
for event in topdown-retiring r8000; do
	run tally probe $event
	expect_status 2
	expect_stderr_has 'hint: use -M topdown'
done

finish
