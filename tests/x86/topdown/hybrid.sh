#!/bin/sh
# Top-down on Alder Lake, whose CPU 0 is large and whose CPU 2 is small.
# shellcheck disable=SC2046,SC2086
. "$TEST_SOURCE/tests/x86/topdown/common.sh"

# The small core's 1,500 slots, by the codes that Intel publishes: level 1, then level 2.
work set=0x71,300 set=0x73,150 set=0x74,600 set=0xc2,450 \
	set=0x7271,225 set=0x473,75 set=0x274,375 set=0x1c2,150
small='frontend_bound=20 bad_speculation=10 backend_bound=40 retiring=30 fetch_latency=15
	fetch_bandwidth=5 branch_mispredicts=5 machine_clears=5 memory_bound=25 core_bound=15
	heavy_operations=10 light_operations=20'

test_case 'on a large core all is exact, though the small one would need turns'
run taskset 1 tally stat --json -o counts -M topdown,ipc -- work spread=2550000
expect_metrics 0.001 exact $level1 $level2 ipc=1.5

test_case 'on a small core it is estimated, and exact in passes'
run taskset 4 tally stat --json -o counts -M topdown,ipc -- work spread=2550000
expect_metrics 1.5 estimated $small
expect_metrics 0.05 estimated ipc=1.5
run taskset 4 tally stat --json -o counts -M topdown,ipc --passes -- work 1000
expect_metrics 0.001 exact $small ipc=1.5

test_case 'over both kinds, the slots add up'
run taskset 1 tally stat --json -o counts -M topdown1 -- work 255000 cpu=2 255000
expect_metrics 0.001 exact 'retiring=100*(480+450)/(1800+1500)'

test_case 'a moment on a small core leaves no metric undefined'
more=$(printf 'cpu_atom/r%xc4/ ' $(seq 60))
run taskset 1 tally stat --json -o counts -e "$more" -M topdown -- \
	work spread=2550000 cpu=2 sleep=1 sleep=1 sleep=1 sleep=1 sleep=1 cpu=0
# Which events get the one turn there depends on the moment.
expect_metrics 0.001 'exact|estimated' $level1 $level2
expect_json 'any(.events[]; .running == 0 and (.cause | contains("taken as 0")))' counts

test_case 'an event that one kind lacks says so beside others, as it does alone'
for events in MEM_LOAD_RETIRED.L1_HIT cycles,MEM_LOAD_RETIRED.L1_HIT; do
	run taskset 1 tally stat --json -o counts -e $events -- work 1000 cpu=2 1000
	expect_json ".events[-1] | .value == $(count_of 1000 0x1d1) and .status == \"estimated\" and
		(.cause | contains(\"one kind of core\"))" counts
	run taskset 4 tally stat --json -o counts -e $events -- work 1000
	expect_json '.events[-1].status == "not_counted"' counts
	run taskset 1 tally stat --json -o counts -e $events -- work 1000
	expect_json '.events[-1].status == "exact"' counts
done
run tally stat -a -e MEM_LOAD_RETIRED.L1_HIT -- true
expect_stderr_has 'counts only on the CPUs of cpu_core'
run tally stat -C 0 -e MEM_LOAD_RETIRED.L1_HIT -- true
expect_not grep note: stderr

finish
