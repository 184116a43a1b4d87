# shellcheck shell=sh
# Makes the files that the docs' commands take for granted, in the current folder.

make_program() {
	cp -R "$TEST_SOURCE/examples" .
	# shellcheck disable=SC2046
	cc -fopenmp -o program examples/regions-openmp.c $(pkg-config --cflags --libs tally)
}

# Few machines can count instructions, so the two runs have their page faults under that name.
make_runs() {
	TALLY_EVENTS=page-faults:u TALLY_OUTPUT=out ./program
	mkdir before
	sed 's/page-faults:u/instructions/g' out/*.json >before/run.json
	cp -R before after
}

# The least that `tally import` takes for each of its three sources.
make_sources() {
	event='{"EventName": "MADE.UP", "EventCode": "0x12", "UMask": "0x34", "Counter": "0,1"}'
	arch=src/linux/tools/perf/pmu-events/arch/x86
	write_file $arch/mapfile.csv GenuineIntel-6-FE,v1,samplelake,core
	write_file $arch/samplelake/events.json "[$event]"
	write_file src/perfmon/mapfile.csv GenuineIntel-6-FD,V1,/MUL/events/madeuplake_core.json,core,,,
	write_file src/perfmon/MUL/events/madeuplake_core.json "{\"Events\": [$event]}"
	write_file src/arm-data/pmu/made-up.json '{"cpu": "Made Up", "cpuid": "0x41fff",' \
		'"architecture": "armv8-a", "events": [{"name": "MADE_UP", "code": 8}]}'
}

make_props() {
	write_file events.txt L2_RQSTS.MISS MEM_LOAD_RETIRED.L1_MISS cycles,instructions
	make_program && make_runs && make_sources
}
