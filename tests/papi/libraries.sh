# shellcheck shell=sh
# Running a program on the drop-in, on Debian's PAPI 7.0, and on conda-forge's 7.2.

. "$TEST_SOURCE/tests/support/drop-in.sh"
use_drop_in papi libpapi.so.7.0
newer=${TEST_CACHE:-}/conda-papi

theirs() {
	LD_PRELOAD=$any_core "$@"
}

# Skips the case if the newer peer is missing, which it is only where micromamba is.
has_newer() {
	[ -d "$newer" ] || skip 'PAPI 7.2 comes through micromamba, which is not installed'
	[ -d "$newer" ]
}

# For the Arm guest. QEMU lacks most of a Cortex-A57's events. Where sysfs tells so, tally refuses
# them while PAPI counts 0, and little would be left to compare.
hide_listed_events() {
	mkdir empty
	mount --bind empty /sys/bus/event_source/devices/armv8_pmuv3*/events
}

# A heading for each PMU of this machine, as a file of presets needs. Each library goes by its
# default one.
print_headings() {
	{ core_pmus theirs && core_pmus ours; } | sort -u | sed 's/^/CPU,/'
}

# Gives the presets that PAPI's examples need to software clocks, which every machine has.
use_clocks() {
	{
		print_headings
		echo PRESET,PAPI_TOT_CYC,NOT_DERIVED,perf::TASK-CLOCK
		echo PRESET,PAPI_TOT_INS,NOT_DERIVED,perf::CPU-CLOCK
		echo PRESET,PAPI_FP_INS,NOT_DERIVED,perf::PERF_COUNT_SW_TASK_CLOCK
		echo PRESET,PAPI_FP_OPS,NOT_DERIVED,perf::PERF_COUNT_SW_CPU_CLOCK
	} >"$PWD/clocks.csv"
	export PAPI_CSV_EVENT_FILE="$PWD/clocks.csv" PAPI_EVENTS=perf::TASK-CLOCK,perf::PAGE-FAULTS
}
