#!/bin/sh
# Estimates on Alder Lake, whose large CPU 0 has eight counters and whose small CPU 2 has six. The
# work goes at another pace on each, so that time given to the wrong kind shows in the total.
. "$TEST_SOURCE/tests/x86/count/common.sh"

long=1000000
set -- 0x1c4 0x2c4 0x3c4 0x4c4 0x5c4 0x6c4 0x7c4 0x8c4 0x9c4 0xac4 0xbc4 0xcc4
many=$(raw_events "$@")

test_case 'events that take turns are estimated on each kind, at its own pace'
run_stat -e "$many" -- work cpu=0 spread=$((3 * long)) cpu=2 spread=$long
estimates=$(counts_of '~' $((4 * long)) "$@")
expect_estimates 5 "$estimates"

test_case 'they are estimated for a command that stays on one kind'
for mask in 1 4; do
	run taskset $mask tally stat -x';' -e "$many" -- work spread=$long
	expect_estimates 5 "$(counts_of '~' $long "$@")"
done

test_case 'events that fit the large cores, and not the small, are estimated rightly'
shift 5
run_stat -e "$(raw_events "$@")" -- work cpu=0 spread=$((3 * long)) cpu=2 spread=$long
expect_estimates 5 "$(counts_of '~' $((4 * long)) "$@")"

test_case 'so are groups that run side by side on one kind, and take turns on the other'
run_stat -e "{$(raw_events "$1" "$2" "$3" "$4")},{$(raw_events "$5" "$6" "$7")}" -- \
	work cpu=0 spread=$long cpu=2 spread=$((3 * long))
expect_estimates 5 "$(counts_of '~' $((4 * long)) "$@")"

test_case 'a pinned event stays exact on both kinds while others take turns'
run_stat -e "r1c5:D,$many" -- work cpu=0 spread=$((3 * long)) cpu=2 spread=$long
expect_estimates 5 "$(count_of $((4 * long)) 0x1c5)" "$estimates"

finish
