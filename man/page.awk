# Makes a man page's scdoc text from a template, the last file. Each line @NAME@ of it is replaced
# by the part of that name, which command.awk or header.awk has filled from the files before.

function add(name, text) {
	part[name] = part[name] text "\n"
}

function escaped(text) {
	gsub(/\\/, "&&", text)
	gsub(/[*_]/, "\\\\&", text)
	return text
}

function bold(text) {
	return "*" escaped(text) "*"
}

# A sentence of a comment or of --help, with what it quotes and the API's names in bold.
function prose(text,    result, word) {
	while (match(text, /`[^`]*`|tally_[a-z_]+|TALLY_[A-Z_]+/)) {
		word = substr(text, RSTART, RLENGTH)
		gsub(/`/, "", word)
		result = result escaped(substr(text, 1, RSTART - 1)) bold(word)
		text = substr(text, RSTART + RLENGTH)
	}
	result = result escaped(text)
	# At the start of a line these would begin a list, a table or a heading.
	return result ~ /^[-.|#:;[]/ ? "\\" result : result
}

FILENAME ~ /\.scd$/ {
	if (FNR == 1) {
		finish()
		print page "(" section ") \"tally " version "\" \"tally manual\"\n"
	}
	name = substr($0, 2, length($0) - 2)
	if ($0 !~ /^@[A-Z]+@$/) {
		print
	} else if (name in part) {
		printf "%s", part[name]
	} else {
		print FILENAME ": the sources give no " $0 >"/dev/stderr"
		exit 1
	}
	next
}
