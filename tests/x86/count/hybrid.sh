#!/bin/sh
# Exact counts on a hybrid whose CPUs 0 and 1 are large, and whose CPU 2 is small.
. "$TEST_SOURCE/tests/x86/count/common.sh"

roam='work cpu=0 1000 cpu=2 200 cpu=1 30 cpu=2 4'
large=1030 small=204

# shellcheck disable=SC2086
expect_roaming() {
	expect_counts "$@" -- $roam
}

test_case 'the kinds of core add up, with no scaling for the time on the other'
expect_roaming '370200 555300' -e cycles,instructions

test_case "each kind has a part, which is perf's unscaled count"
expect_roaming "cpu_core;$((450 * large)) cpu_atom;$((450 * small))" --per-pmu -e instructions
# shellcheck disable=SC2086
run perf stat -x';' --no-scale -e cpu_core/instructions/,cpu_atom/instructions/ -- $roam
expect_equal "$(counts)" "~$((450 * large)) ~$((450 * small))"

test_case 'a command that stays on one kind is exact'
for mask in 1 4; do
	run taskset $mask tally stat -x';' -e cycles,instructions -- work 1000
	expect_equal "$(counts)" '300000 450000'
done

test_case 'children on different kinds add up'
expect_counts 540000 -e instructions -- sh -c 'work cpu=0 1000 & work cpu=2 200; wait'

test_case "a name and a preset have each kind's own code"
conditional=$(($(count_of $large 0x11c4) + $(count_of $small 0x7ec4)))
expect_roaming $conditional -e BR_INST_RETIRED.COND
# shellcheck disable=SC2086
run_stat -e PAPI_BR_CN,ipc -- $roam
expect_equal "$(metrics)" "$conditional 1.5"

test_case "an offcore event has each kind's own code and register"
expect_roaming $(($(count_of $large 0x12a 0x10001) + $(count_of $small 0x1b7 0x10001))) \
	-e OCR.DEMAND_DATA_RD.ANY_RESPONSE

test_case 'an event of one kind is not scaled up for the time on the other, and says so'
# shellcheck disable=SC2086
run tally stat --json -o counts -e cpu_atom/instructions/ -- $roam
expect_json ".events[0] | .value == $((450 * small)) and (.cause | contains(\"one kind of core\"))" counts

test_case 'whole CPUs count on their own kind'
expect_roaming 'CPU0;450000 CPU1;13500 CPU2;91800' -a -A -e instructions
expect_roaming 105300 -C 1-2 -e instructions

set -- 0x1c4 0x2c4 0x3c4 0x4c4 0x5c4 0x6c4 0x7c4 0x8c4 0x9c4 0xac4 0xbc4 0xcc4
many=$(raw_events "$@")

test_case 'passes are exact on both kinds'
expect_roaming "$(counts_of '' $((large + small)) "$@")" --passes -e "$many"

finish
