#!/bin/sh
# What holds for every subcommand: terminals and pipes.
. "$TEST_SOURCE/tests/support/tap.sh"

# in_terminal COMMAND [COLUMNS]
in_terminal() {
	run script -qec "stty cols ${2:-60}; $1" /dev/null
}

escape=$(printf '\033')

test_case 'colour is only for a terminal, and not with NO_COLOR'
run tally list --cpu spr l2_rqsts
expect_not grep -q "$escape" stdout
in_terminal 'env -u NO_COLOR TERM=xterm tally list --cpu spr l2_rqsts'
expect grep -q "$escape" stdout
in_terminal 'NO_COLOR=1 TERM=xterm tally list --cpu spr l2_rqsts'
expect_not grep -q "$escape" stdout

test_case 'lines fit the terminal'
for command in 'list --cpu spr l2_rqsts' 'info --cpu spr L2_RQSTS.MISS' 'plan --cpu spr -M cache,tlb,flops'; do
	in_terminal "NO_COLOR=1 tally $command"
	expect_stdout_has L2_RQSTS
	expect_not grep '.\{62\}' stdout
done

test_case 'at any width a note has room for several words, and loses none'
long=a_name_that_leaves_little_room_for_a_note_beside_it
write_file metrics.txt "$long = 1 / (faults - faults)" 'short = 2 / (faults - faults)'
command="tally stat --metric-file metrics.txt -M $long,short true"
note=$($command 2>&1 | sed -n 's/.* short  *//p')
expect [ "$(echo "$note" | wc -w)" -ge 3 ]
for width in 30 40 50 60 70 80 90 100 132; do
	in_terminal "NO_COLOR=1 $command" $width
	tr -d '\r' <stdout | sed -n '/undefined/,/^$/p' >rows
	expect_equal "$(xargs <rows)" "undefined $long $note undefined short $note"
	expect_equal "$(grep -cF "$(echo "$note" | cut -d ' ' -f 1-3)" rows)" 2
	# Only a name may be too long for the terminal.
	expect_equal "$(grep -v "$long\$" rows | grep ".\{$((width + 1))\}")" ''
done

test_case "the user's text cannot drive the terminal or break JSON"
run tally encode "${escape}[2J"
expect_not grep -q "$escape" stderr
run tally encode --json "$(printf 'cycles/name=\047a"\\b\377\047/')"
expect_json '.events[0].name == "a\"\\b\ufffd"'

test_case 'a closed pipe is no failure, and a full disk is one'
{
	tally list --cpu spr 2>errors
	echo $? >status
} | head -n 1 >/dev/null
expect_equal "$(cat status errors)" 0
run sh -c 'tally list --cpu spr >/dev/full'
expect_status 255

test_case 'every subcommand has help'
for command in $(tally --help | awk '/^  [a-z]/ { print $1 }'); do
	run tally "$command" --help
	expect_status 0
	expect_stdout_has "usage: tally $command"
done

finish
