#!/bin/sh
# regions.sh PROGRAM REPORT: the regions of regions.c, on any model. REPORT is the program behind
# `tally report`, and is named so that the guest has it.
. "$TEST_SOURCE/tests/x86/count/common.sh"

program=$1

# expect_units FOLDER EVENT RATE: each thread's regions, with and without those inside them.
expect_units() {
	expect_json "[.threads[].regions[] | [.name, .calls, (.events[] | select(.name == \"$2\") |
		.status, .value / $3, .exclusive / $3)]] | sort == [
		[\"inner\", 10, \"exact\", 70, 70], [\"inner\", 10, \"exact\", 70, 70],
		[\"inner\", 10, \"exact\", 70, 70], [\"main\", 1, \"exact\", 100, 100],
		[\"solve\", 10, \"exact\", 10070, 10000], [\"solve\", 10, \"exact\", 20070, 20000],
		[\"solve\", 10, \"exact\", 30070, 30000]]" "$1"/*.json
}

test_case 'hardware events alone are exact in each thread, across migrations'
TALLY_EVENTS=instructions,r1c4,ipc TALLY_OUTPUT=hardware run "$program"
expect_status 0
expect_units hardware instructions 450
expect_units hardware r1c4 "$(count_of 1 0x1c4)"

test_case 'the default events, with software among them, are exact too'
TALLY_OUTPUT=default run "$program"
expect_units default cycles 300

test_case 'the report adds the threads up, and has their spread'
run tally report --json hardware
expect_json '.regions[] | select(.name == "solve") | .metrics[0].value == 1.5,
	(.events[] | select(.name == "instructions") |
		[.total, .exclusive, .threads.min, .threads.max | . / 450] == [60210, 60000, 10070, 30070])'

finish
