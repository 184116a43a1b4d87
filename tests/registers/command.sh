#!/bin/sh
# tally plan --registers, and tally info --registers.
. "$TEST_SOURCE/tests/support/tap.sh"

test_case 'writes are shown field by field, with the counter to read'
run tally plan --cpu skylake --registers L2_RQSTS.MISS:u
expect_status 0
expect grep 'IA32_PERFEVTSEL0 *msr 0x186 *= 0x513f24' stdout
expect grep 'umask *8-15 *0x3f' stdout
expect grep 'IA32_PMC0 *msr 0xc1 .*0-47 *L2_RQSTS.MISS:u' stdout
expect_not grep -i 'watchdog\|linux' stdout

test_case 'JSON has each pass with its writes and readouts'
run tally plan --json --cpu zen2 --registers --no-interrupt --unavailable PERF_CTL0,PERF_CTL1 \
	--unavailable 0xc0010204 --with cycles r1 r2 r4
expect_json '.fits == false and (.passes | length) == 2 and .assumptions.counters == "6"'
expect_json '.passes[].writes[0] | .register == "PERF_CTL3" and .address == "0xc0010206" and .value == "0x430076"'
expect_json '.passes[].readouts[0] | .event == "cycles" and .register == "PERF_CTR3" and .rdpmc == "0x3"'
expect_json '.passes[0].writes[0].fields | map(select(.value != "0x0").name) == ["event", "usr", "os", "en"]'

test_case 'each kind of core has its own writes'
run tally plan --json --cpu alderlake --registers branches
expect_json '[.passes[0].writes[] | select(.number == 0).pmu] == ["cpu_core", "cpu_atom"]'

test_case 'the hardware can do what Linux cannot'
run tally plan --json --cpu netburst page_walk_type.DTMISS page_walk_type.ITMISS
expect_json '.fits == false'
run tally plan --json --cpu netburst --registers page_walk_type.DTMISS page_walk_type.ITMISS
expect_json '.fits'
run tally plan --cpu netburst replay_event:NBOGUS:L1_LD_MISS
expect_status 1
expect_stdout_has metric=1

test_case 'what else an event needs is a note'
run tally plan --cpu netburst --registers replay_event.L1_LD_MISS
expect_status 0
expect_stderr_has 'counts nothing without the mask NBOGUS or BOGUS'

run tally plan --cpu skylake --registers -M ipc
expect_status 0
expect_stderr_has "task-clock is Linux's own"

test_case 'a mistyped mask is corrected'
run tally plan --cpu netburst --registers replay_event:NBOGUS:L1_LD_MISX
expect_stderr_has 'did you mean L1_LD_MISS'

test_case 'exit statuses'
run tally plan --json --cpu core2 --registers --unavailable IA32_PMC1 MUL
expect_status 1
expect_json '.passes == [] and .conflict.events == ["MUL"]'
run tally plan --json --cpu neoverse-n1 --registers cycles
expect_status 2
expect_json '.error.hint | contains("--cpu")'
run tally plan --cpu skylake --unavailable IA32_PMC0 cycles
expect_status 255
run tally plan --cpu skylake --registers --format perf cycles
expect_status 255

test_case 'registers are listed with their widths and reset values'
run tally info --json --cpu ia64 --registers
expect_json '[.registers[] | select(.reset != "0x0") | [.register, .reset]] == [["PMC0", "0x1"]]'
expect_json '[.registers[] | select(.kind == "counter") | [.space, .width]] | unique == [["pmd", 47]]'
run tally info --cpu skylake --registers
expect grep 'IA32_PERF_GLOBAL_CTRL .*0x38f *64 *0xf ' stdout
expect_not grep IA32_PMC4 stdout
run tally info --cpu skylake --assume smt=off --registers
expect grep 'IA32_PERF_GLOBAL_CTRL .*0x38f *64 *0xff ' stdout

test_case 'a register is explained by its name or address'
run tally info --cpu prescott --registers 0x360 cru_escr0
expect grep 'threshold *20-23' stdout
expect grep 'event_select *25-30' stdout
run tally info --cpu prescott --registers IQ_ESCR0
expect_status 1

test_case 'what the registers cannot do is said'
run tally plan --cpu spr --registers topdown-retiring:u,topdown-be-bound:k
expect_status 1
expect_stderr_has 'counts other levels'
run tally plan --cpu skylake --registers --json MEM_TRANS_RETIRED.LOAD_LATENCY_GT_4
expect_stdout_has 'only with precise sampling'

finish
