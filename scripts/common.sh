# shellcheck shell=sh
# What the scripts of this folder share. They all run from the top of the source tree.

set -eu
cd "$(dirname "$0")/.."
cache=$(scripts/cache-folder)

die() {
	echo "$0: $*" >&2
	exit 1
}

# packages GROUP...: their names in packages.txt, one a line.
packages() {
	awk -v groups=" $* " 'NF && index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
		scripts/packages.txt | sort -u
}

# cached NAME KEY COMMAND...: unless $cache/NAME was made with this key, empties that folder and
# has the command fill it. The key is written last, so an interrupted attempt is made again.
cached() {
	folder=$cache/$1 key=$2
	shift 2
	mkdir -p "$cache"
	(
		flock 9
		[ "$(cat "$folder.key" 2>/dev/null)" != "$key" ] || [ ! -d "$folder" ] || exit 0
		rm -rf "$folder" "$folder.key"
		"$@" "$folder" >&2
		printf '%s\n' "$key" >"$folder.key"
	) 9>"$folder.lock"
}

# The project's own files whose names match the pattern.
source_files() {
	find . \( -path './build*' -o -path ./.git -o -path ./.cache \) -prune -o \
		-type f -name "$1" -print | cut -c3- | sort
}
