#!/bin/sh
# amd.sh zen2|zen3|zen4|zen5: AMD's wide codes, merged pairs of counters, and uncore.
. "$TEST_SOURCE/tests/x86/count/common.sh"

model=$1
case $model in
zen2 | zen3) flops=0xff03 ;;
zen4) flops=0x1f03 ;;
zen5) flops=0x0f03 ;;
*) exit 2 ;;
esac
long=1000000

test_case 'a code of twelve bits keeps its high ones'
expect_counts_as_perf "$(count_of 1000 0x10000188e)" -e cpu/event=0x18e,umask=0x18/ -- work 1000

test_case 'floating-point operations take a pair of counters, beside other events'
expect_counts_as_perf "300000 $(count_of 1000 $flops) 450000" \
	-e "cycles,$(raw_events $flops),instructions" -- work 1000
expect_counts "$(count_of 1000 $flops)" -e fp_ret_sse_avx_ops.all -- work 1000
run_stat -e PAPI_FP_OPS -- work 1000
expect_equal "$(metrics)" "$(count_of 1000 $flops)"

test_case 'four pairs do not fit, so they take turns or passes'
set -- 0x103 0x203 0x403 0x803
run_stat -e "$(raw_events "$@")" -- work spread=$long
expect_estimates 5 "$(counts_of '~' $long "$@")"
expect_counts "$(counts_of '' 1000 "$@")" --passes -e "$(raw_events "$@")" -- work 1000

test_case 'five events are exact beside the watchdog, and six are once it is off'
set -- 0x1c4 0x2c4 0x3c4 0x4c4 0x5c4
expect_counts "$(counts_of '' 1000 "$@")" -e "$(raw_events "$@")" -- work 1000
set -- "$@" 0x6c4
run_stat -e "$(raw_events "$@")" -- work spread=$long
expect_estimates 5 "$(counts_of '~' $long "$@")"
sysctl -qw kernel.nmi_watchdog=0
expect_counts "$(counts_of '' 1000 "$@")" -e "$(raw_events "$@")" -- work 1000

test_case 'the L3 is counted once, though each CPU works in it'
expect_counts_as_perf "$(count_of 1200 0xff04)" \
	-a -e amd_l3/event=4,umask=0xff/ -- work cpu=0 1000 cpu=1 200

test_case "a command's own events and the uncore's are counted together"
expect_counts "540000 $(count_of 1200 0x104)" \
	-e instructions,amd_l3/event=4,umask=1/ -- work cpu=0 1000 cpu=1 200

case $model in
zen2 | zen3)
	test_case "the fabric's event has a wide code"
	expect_counts_as_perf "$(count_of 1000 0x100003807)" \
		-a -e dram_channel_data_controller_4 -- work 1000
	;;
zen4)
	test_case "the fabric's event has a wide code and a wide mask"
	expect_counts "$(count_of 1000 0x10700fe1f)" -a -e local_processor_read_data_beats_cs4 -- work 1000
	;;
esac

case $model in zen4 | zen5)
	test_case "the L3's events are known by name"
	expect_counts "S0;1;$(count_of 1000 0x104)" -a --per-socket -e l3_lookup_state.l3_miss -- work 1000

	test_case 'the two memory controllers add up, and each has a part'
	reads=$(count_of 1000 0x10a) writes=$(count_of 1000 0x20a)
	expect_counts "$((2 * reads)) $((2 * writes))" -a -e umc_cas_cmd.rd,umc_cas_cmd.wr -- work 1000
	expect_counts "amd_umc_0;$reads amd_umc_1;$reads" -a --per-pmu -e umc_cas_cmd.rd -- work 1000
	;;
esac

finish
