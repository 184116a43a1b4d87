#!/bin/sh
# shells.sh PREFIX LIBDIR: the installed completion, typed into bash and zsh on a terminal.
. "$TEST_SOURCE/tests/docs/installed.sh"

cases=$TEST_SOURCE/tests/docs/completions.tsv
export HOME="$scratch/home" TERM=xterm XDG_DATA_DIRS="$prefix/share:/usr/share"
unset ZDOTDIR INPUTRC
write_file home/my-events.txt cycles
write_file home/my.metrics 'from_a_file = page-faults'
write_file home/results/empty.json ''

# In each shell, Ctrl-T moves the line that is being edited to the file `lines`.
cat >home/.bashrc <<'END'
. /usr/share/bash-completion/bash_completion
bind -x '"\C-t": printf "%s\n" "$READLINE_LINE" >>../lines; READLINE_LINE='
END
cat >home/.zshrc <<END
fpath=('$prefix/share/zsh/site-functions' \$fpath)
autoload -U compinit && compinit -u -D
keep-line() { print -r -- \$BUFFER >>../lines; BUFFER= }
zle -N keep-line
bindkey -e
bindkey '^T' keep-line
END

# type_cases SHELL: a Tab stands for each ^.
type_cases() {
	{
		tail -n +2 "$cases" | cut -f 1 | tr '^\n' '\t\024'
		echo exit
	} | (cd home && timeout 100 script --quiet --command "$1" /dev/null) >screen
}

for shell in 'bash -i' 'zsh --no-globalrcs -i'; do
	: >lines
	type_cases "$shell"
	sed 's/ $//' lines >trimmed
	tail -n +2 "$cases" | paste - trimmed >results
	while IFS='	' read -r typed wanted line; do
		test_case "${shell%% *}: $typed"
		expect_equal "$line" "$wanted"
	done <results

	test_case "${shell%% *}: no error reaches the terminal"
	expect grep -a sapphirerapids screen
	expect_not grep -aE 'bash: |_tally[a-z_]*:|_arguments:|hint:' screen
done

finish
