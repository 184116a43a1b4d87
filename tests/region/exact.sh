#!/bin/sh
# exact.sh EXACT STEPS: instructions in the emulated guest, where a pass of the loop takes two.
. "$TEST_SOURCE/tests/support/tap.sh"

test_case "a region's instructions are right to a small constant"
TALLY_EVENTS=instructions:u TALLY_OUTPUT=exact run "$1"
# shellcheck disable=SC2016
expect_json '[.threads[].regions[].events[0].value] | (.[0] - 2) as $overhead |
	$overhead > 0, $overhead <= 200, .[1] == 2000000 + $overhead, .[2] == 100 * (2000 + $overhead)' exact/*.json
jq -r '"# the constant is \(.threads[].regions[0].events[0].value - 2)"' exact/*.json

test_case 'events that take turns are estimates, and near the truth'
events=$(for i in 1 2 3 4 5 6 7 8 9; do printf 'instructions:u:name=i%s,' $i; done)
TALLY_EVENTS=$events TALLY_OUTPUT=turns run "$2" repeat=400 +work spin=100000 -work .
expect_json '.threads[].regions[].events | length == 9, (.[] | .status == "estimated", .running < 1,
	.value > 76000000, .value < 84000000)' turns/*.json

finish
