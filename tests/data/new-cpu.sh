#!/bin/sh
# A CPU of a known family needs only data, as data/README.md says.
# The image is compiled as the build does it, and given as a pack to the command as it is.
. "$TEST_SOURCE/tests/support/tap.sh"

test_case 'the CPU is unknown at first'
run tally encode --cpu samplerapids cycles
expect_status 255

test_case 'a stanza, a model and a table compile'
cp -R "$TEST_SOURCE/data" data
cat >>data/cpus/intel-server.txt <<'END'

cpu samplerapids
	title Sample Rapids
	like sapphirerapids
	alias smr
END
cat >>data/linux/models.txt <<'END'

model samplerapids
	arch x86
	id GenuineIntel 0x6 0xfd
	unit core samplerapids/core.tsv
	unit uncore_cha samplerapids/uncore_cha.tsv
END
mkdir data/linux/samplerapids
tr ' ' '\t' >data/linux/samplerapids/core.tsv <<'END'
MADE.ANYWHERE event=0xb7,umask=0x21,cmask=0x2 0-7 -
MADE.FIRST event=0xce,umask=0x1 0-7 -
MADE.SECOND event=0xce,umask=0x2 0-7 -
END
printf 'UNC_CHA_MADE.UP\tevent=0x35,umask=0x4\t0-3\t-\n' >data/linux/samplerapids/uncore_cha.tsv
run "$TEST_BUILD/import/make-image" data image image image.d
expect_status 0
export TALLY_PACKS="$scratch/image"

test_case 'it is listed, with its events'
run tally list --cpus
expect_stdout_has 'Sample Rapids'
run tally list --json --cpu smr MADE
expect_json '[.events[].name] | sort == ["MADE.ANYWHERE", "MADE.FIRST", "MADE.SECOND", "UNC_CHA_MADE.UP"]'

# IA32_PERFEVTSELx has the event in bits 0-7, the unit mask in 8-15 and the counter mask in 24-31.
test_case 'its name, alias and identifier all encode'
for cpu in samplerapids smr GenuineIntel-6-FD; do
	run tally encode --json --cpu $cpu MADE.ANYWHERE UNC_CHA_MADE.UP
	expect_json '[.events[] | [.pmu, .config]] == [["cpu", "0x20021b7"], ["uncore_cha", "0x435"]]'
done

# Linux's driver for Golden Cove keeps event 0xce to counter 0.
test_case "plans follow its family's rules"
run tally plan --json --cpu smr MADE.FIRST MADE.ANYWHERE instructions
expect_json '.fits, (.passes[0].events | .[0].counter == "0", .[2].counter == "fixed0")'
run tally plan --json --cpu smr MADE.FIRST MADE.ANYWHERE MADE.SECOND
expect_json '(.passes | length == 2), .conflict.events == ["MADE.FIRST", "MADE.SECOND"]'

test_case "it has its family's metrics and control registers"
run tally plan --json --cpu smr -M topdown1
expect_json '.fits, any(.passes[0].events[]; .counter == "fixed3")'
run tally plan --registers --cpu smr MADE.FIRST
expect grep -iE '0x186 .*01ce' stdout

finish
