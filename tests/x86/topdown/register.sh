#!/bin/sh
# register.sh WIDTH: top-down from the metrics register, which has level 2 from six slots a cycle on.
# shellcheck disable=SC2046,SC2086
. "$TEST_SOURCE/tests/x86/topdown/common.sh"

width=$1
slots=$((255000 * 300 * width))

test_case 'top-down and ipc have the known values, in one pass'
if [ "$width" -gt 5 ]; then group=topdown; else group=topdown1 level2=''; fi
run tally stat --json -o counts -M $group,ipc -- work 255000
expect_metrics 0.001 exact $level1 $level2 ipc=1.5

test_case 'a CPU that idles until the work comes has its shares, as under perf'
run taskset 1 tally stat -x';' -C 1 -e slots:u,topdown-retiring:u -- work cpu=1 255000
expect_equal "$(counts)" "$slots $((slots * 68 / 255))"
run taskset 1 perf stat -x';' -C 1 -e '{slots:u,topdown-retiring:u}' -- work cpu=1 255000
expect_equal "$(counts)" "$slots $((slots * 68 / 255))"

test_case 'shares of different levels never have one leader'
for events in topdown-retiring:u,topdown-fe-bound:k slots,topdown-retiring:u; do
	run tally plan --json $events
	expect_json '(.passes | length == 2), .conflict.miscounts, (.conflict.reason | contains("level"))'
	run tally stat -e "{$events}" -- true
	expect_status 1
done
expect_counts "$((slots * 68 / 255)) $((2 * slots * 34 / 255))" \
	--passes -e topdown-retiring:u,topdown-fe-bound:k -- work 255000 kernel=510000
run tally stat --json -o counts --keep-going -e '{slots,topdown-retiring:u}' -- work 255000
expect_json '[.events[].status] == ["exact", "unavailable"]' counts
run tally plan --json slots:u topdown-retiring:u topdown-fe-bound:u
expect_json .fits

test_case 'shares that take turns with other events are estimated'
run tally stat --json -o counts -M topdown1 -e "$(raw_events $(seq 1 12))" -- work spread=2550000
expect_metrics 2 estimated $level1

# The task sleeps at each read, so Linux never clears its register.
test_case 'a short interval after a long one is not called exact'
run tally stat --json -o counts -I 1000 -M topdown1 -- work 25500000 sleep=1500 255000
expect_equal "$(jq -r '.metrics[] | select(.name == "retiring") | .status' counts | xargs)" \
	'exact estimated'
expect_json '.events[] | select(.name == "slots") | .status == "exact"' counts

finish
