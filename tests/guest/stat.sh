#!/bin/sh
# stat.sh SPIN: from a vendor's name to an exact count, through the kernel's own Arm driver.
. "$TEST_SOURCE/tests/support/tap.sh"

test_case 'the CPU is recognised as a Neoverse N1'
run tally encode --json L3D_CACHE_REFILL
cp stdout here
run tally encode --json --cpu neoverse-n1 L3D_CACHE_REFILL
expect cmp here stdout
expect_json '.events[0] | .config == "0x2a" and .type != null'

test_case 'stat counts a program of 2,000,005 instructions exactly'
run tally stat --json -o counts -e INST_RETIRED:u,cycles:u -- "$1"
expect_status 0
expect_json '[.events[] | [.name, .value, .status]] ==
	[["INST_RETIRED:u", 2000005, "exact"], ["cycles:u", 2000005, "exact"]]' counts

finish
