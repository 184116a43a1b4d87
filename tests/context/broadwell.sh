#!/bin/sh
# The sysfs of a real two-socket Xeon. Expected values are read from its files.
. "$TEST_SOURCE/tests/support/tap.sh"

need_sample broadwell-ep.tar.gz
tar -xf "$sample"
export TALLY_SYSROOT="$scratch/broadwell-ep"
devices=$TALLY_SYSROOT/sys/bus/event_source/devices

# expect_instances EVENT CONFIG DEVICE...
expect_instances() {
	run tally encode --json "$1"
	config=$2
	shift 2
	for device; do
		echo "${device##*/} $(cat "$device/type") $config"
	done | sort >expected
	jq -r '.events[] | "\(.pmu) \(.type) \(.config)"' stdout | sort >actual
	expect diff expected actual
}

test_case 'a core event'
expect_instances L2_RQSTS.MISS 0x3f24 "$devices/cpu"

test_case 'an uncore event is on each box of the machine'
expect_instances UNC_C_LLC_LOOKUP.ANY 0x1134 "$devices"/uncore_cbox_*
expect_instances UNC_M_CAS_COUNT.RD 0x304 "$devices"/uncore_imc_*
expect_instances UNC_Q_CTO_COUNT 0x200038 "$devices"/uncore_qpi_*

test_case 'one box by its name'
expect_instances uncore_cbox_3/event=0x37,umask=1/ 0x137 "$devices/uncore_cbox_3"

test_case 'events that only the kernel has'
expect_instances cas_count_read 0x304 "$devices"/uncore_imc_*
expect_instances power/energy-pkg/ 0x2 "$devices/power"
expect_instances msr/aperf/ 0x1 "$devices/msr"

finish
