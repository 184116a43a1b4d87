#!/bin/sh
# intel.sh skx|spr: Intel's extra registers and qualifiers, and events that take turns.
. "$TEST_SOURCE/tests/x86/count/common.sh"

case $1 in
skx)
	offcore=0x1b7 reads=0x3fbc000001 writes=0x3f803c0002 fetches=0x10004
	read_event=OFFCORE_RESPONSE.DEMAND_DATA_RD.L3_MISS.ANY_SNOOP
	write_event=OFFCORE_RESPONSE.DEMAND_RFO.L3_HIT.ANY_SNOOP
	fetch_event=OFFCORE_RESPONSE.DEMAND_CODE_RD.ANY_RESPONSE
	;;
spr)
	offcore=0x12a reads=0x3fbfc00001 writes=0x3f3ffc0002 fetches=0x10004
	read_event=OCR.DEMAND_DATA_RD.L3_MISS
	write_event=OCR.DEMAND_RFO.ANY_RESPONSE
	fetch_event=OCR.DEMAND_CODE_RD.ANY_RESPONSE
	;;
*) exit 2 ;;
esac
long=1000000

test_case 'thresholds, edges and inversion reach the counter'
expect_counts_as_perf "$(counts_of '' 1000 0x40004a3 0x10401c3 0x280010e)" \
	-e CYCLE_ACTIVITY.STALLS_TOTAL,MACHINE_CLEARS.COUNT,cpu/event=0xe,umask=1,cmask=2,inv/ -- work 1000

test_case 'two offcore events have a register each'
expect_counts_as_perf "$(count_of 1000 $offcore $reads) $(count_of 1000 $offcore $writes)" \
	-e $read_event,$write_event -- work 1000

test_case 'a third takes turns with them, or has another pass'
three=$read_event,$write_event,$fetch_event
set -- "$(count_of $long $offcore $reads)" "$(count_of $long $offcore $writes)" \
	"$(count_of $long $offcore $fetches)"
run_stat -e $three -- work spread=$long
expect_estimates 5 "~$1" "~$2" "~$3"
expect_counts "$*" --passes -e $three -- work $long

test_case 'two front-end events share one register, so each has a pass'
expect_counts "$(count_of 1000 0x1c6 0x11) $(count_of 1000 0x1c6 0x12)" \
	--passes -e FRONTEND_RETIRED.DSB_MISS,FRONTEND_RETIRED.L1I_MISS -- work 1000

test_case "a load's latency reaches its register"
expect_counts "$(count_of 1000 0x1cd 32)" -e MEM_TRANS_RETIRED.LOAD_LATENCY_GT_32 -- work 1000

test_case "events that take turns are estimated, as well as perf's are"
set -- 0x1c4 0x2c4 0x3c4 0x4c4 0x5c4 0x6c4 0x7c4 0x8c4 0x9c4 0xac4 0xbc4 0xcc4
many=$(raw_events "$@")
estimates=$(counts_of '~' $long "$@")
run_stat -e "$many" -- work spread=$long
expect_estimates 5 "$estimates"
run perf stat -x';' -e "$many" -- work spread=$long
expect_estimates 5 "$estimates"

test_case 'they are estimated on whole CPUs too'
run_stat -a -e "$many" -- work spread=$long
expect_estimates 5 "$estimates"

test_case 'a pinned event stays exact among them'
run_stat -e "r1c5:D,$many" -- work spread=$long
expect_estimates 5 "$(count_of $long 0x1c5)" "$estimates"

test_case 'the members of a group share their turns, so that their ratio is right'
run tally stat --json -o counts -e "$many,{r1c5,r2c5}" -- work spread=$long
expect_json ".events[-2:] | .[0].status == \"estimated\", .[0].running == .[1].running,
	(.[0].value * $(count_of 1 0x2c5) / $(count_of 1 0x1c5) - .[1].value | fabs) < 200" counts

finish
