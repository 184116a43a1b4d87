#!/bin/sh
# CPU 1 goes offline and comes back while all CPUs are counted.
. "$TEST_SOURCE/tests/x86/count/common.sh"

online=/sys/devices/system/cpu/cpu1/online
bounce="work cpu=0 1000 cpu=1 10; echo 0 >$online; echo 1 >$online; work cpu=0 2000 cpu=1 500"

for events in instructions instructions,cycles instructions,cycles,page-faults,cs; do
	test_case "with $events, the other CPU is exact and that one says what it missed"
	run taskset 1 tally stat --json -o counts -a -A -e $events -- sh -c "$bounce"
	expect_status 0
	expect_json '.events[] | .status == "estimated" and (.cause | contains("offline"))' counts
	expect_json '.events[] | [.parts[].status] == ["exact", "estimated"]' counts
	expect_json '.events[0] | [.value, .parts[].value] == [3010 * 450, 3000 * 450, 10 * 450]' counts
done

test_case 'each member of a group keeps what it had counted'
expect_json '.events[1].parts[1].value == 10 * 300' counts

test_case 'later intervals have no count for it'
run taskset 1 tally stat --json -o counts -C 1 -I 1000 -e instructions -- sh -c "$bounce; sleep 1.5"
expect_equal "$(jq -r '.events[0].status' counts | xargs)" 'estimated not_counted'

test_case 'a task that was on it loses nothing'
expect_counts $((3510 * 450)) -e instructions -- sh -c "$bounce"

finish
