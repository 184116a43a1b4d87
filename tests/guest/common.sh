# shellcheck shell=sh
# What the two emulated machines share: the files that a guest gets, and the command that it runs.
# TEST_SOURCE and TEST_BUILD must be set. The guest's files are gathered in $root.

: "${TALLY:=$TEST_BUILD/cli/tally}"
export TEST_SOURCE TEST_BUILD TALLY

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
root=$work/root
mkdir -p "$root/etc" "$root$PWD"
echo kernel.perf_event_paranoid=2 >"$root/etc/sysctl.conf"

die() {
	echo "$0: $*" >&2
	exit 125
}

# fetched NAME: prints the folder of the cache that has it.
fetched() {
	"$TEST_SOURCE/scripts/fetch" "$1" || die "cannot fetch $1"
	echo "$("$TEST_SOURCE/scripts/cache-folder")/$1"
}

take_along() {
	[ -e "$1" ] || die "cannot take $1 along: there is no such file"
	path=$(realpath -s "$1")
	mkdir -p "$root${path%/*}"
	cp -RT "$path" "$root$path"
	# A link is of no use without what it points to.
	[ ! -L "$path" ] || take_along "$(realpath "$path")"
}

take_project_along() {
	take_along "$TEST_SOURCE/tests"
	find "$TEST_BUILD" -name '*.p' -prune -o \( -name 'lib*.so*' -o -path "$TALLY" \) -xtype f -print |
		while read -r file; do take_along "$file"; done
}

add_sysctl() {
	echo "$1" >>"$root/etc/sysctl.conf"
}

quoted() {
	printf "'%s' " "$(printf %s "$1" | sed "s/'/'\\\\''/g")"
}

# write_command COMMAND [ARGUMENT...]
write_command() {
	for name in $(env | grep -Eo '^(TALLY|TEST_|CMOCKA_)[A-Z_]*'); do
		echo "export $name=$(quoted "$(printenv "$name")")"
	done
	echo "cd $(quoted "$PWD")"
	printf 'exec '
	for word; do
		if [ "${word#*/}" != "$word" ] && [ -f "$word" ]; then
			take_along "$word"
			word=$(realpath -s "$word")
		fi
		quoted "$word"
	done
} >"$root/command"

# pack_root INIT: prints the guest's files as an archive.
pack_root() {
	cp "$1" "$root/init"
	cp "$TEST_SOURCE/tests/guest/start.sh" "$root/start.sh"
	chmod -R a+rX "$root"
	(cd "$root" && find . | cpio -o -H newc -R 0:0 --quiet)
}
