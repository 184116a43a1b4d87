#!/bin/sh
# Imports that run at once lose nothing.
. "$TEST_SOURCE/tests/support/tap.sh"

export XDG_DATA_HOME="$scratch/data"
pack=data/tally/user.pack
models='1 2 3 4 5 6'

for n in $models; do
	write_file "$n/x86/mapfile.csv" "GenuineIntel-6-F$n,v1,lake$n,core"
	write_file "$n/x86/lake$n/events.json" "[{\"EventName\": \"MADE.UP\", \"EventCode\": \"0x1$n\"}]"
done

expect_models() {
	for n; do
		run tally encode --raw --cpu "lake$n" MADE.UP
		expect_stdout "r1$n"
	done
}

test_case 'six at once, into a folder that none has made yet'
for n in $models; do
	tally import "$n" >/dev/null 2>>errors &
done
wait
expect_equal "$(cat errors)" ''
# shellcheck disable=SC2086
expect_models $models

test_case 'one that has to wait keeps what was written meanwhile'
tally import 2 -o other.pack >/dev/null
exec 3>>$pack.lock
flock 3
tally import 1 >/dev/null 3>&- &
# shellcheck disable=SC2016
expect timeout 30 sh -c 'until grep -q -- "-> FLOCK .* $0 " /proc/locks; do sleep 0.02; done' $!
mv other.pack $pack
exec 3>&-
expect wait $!
expect_models 1 2

finish
