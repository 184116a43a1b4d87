# Finds the commands and examples of a Markdown page, and prints "KIND<tab>TEXT" for each.
#
#   command   a line of an `sh` block, or a code span that is a command line
#   console   a `console` block: one command after "$ ", then its output
#   other     a block of any other language, which is the KIND
#
# A block's TEXT is a file that holds it, whose name starts with the variable `blocks`.

BEGIN {
	subcommand = "^(" subcommands ") -"
	program = "^([A-Z_]+=[^ ]+ )*(sudo|tally|make|meson|cmake|cc|pkg-config|mpirun|sysctl|perf" \
	    "|man|apt|ldd|papi_[a-z_]+|(\\.|scripts|tests|build)/[^ ]+) "
}

function end_paragraph(    pieces, i) {
	split(paragraph, pieces, /`/)
	for (i = 2; i in pieces; i += 2) {
		gsub(/ +/, " ", pieces[i])
		if (pieces[i] ~ subcommand)
			print "command\ttally " pieces[i]
		else if (pieces[i] ~ program || pieces[i] == "make")
			print "command\t" pieces[i]
	}
	paragraph = ""
}

/^ *```/ && !language {
	end_paragraph()
	language = $1 == "```" ? "unnamed" : substr($1, 4)
	file = blocks "-" FNR
	next
}

/^ *```/ {
	close(file)
	if (language != "sh")
		print language "\t" file
	language = ""
	next
}

language == "sh" {
	sub(/(^| +)#.*/, "")
	sub(/^ +/, "")
	line = line $0
	if (!sub(/\\$/, "", line) && line) {
		print "command\t" line
		line = ""
	}
	next
}

language {
	print >file
	next
}

{ paragraph = paragraph " " $0 }
/^$|^\|/ { end_paragraph() }
END { end_paragraph() }
