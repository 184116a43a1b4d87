# shellcheck shell=sh
# Tests of commands. It is POSIX shell, so that the same test can run in the emulated guest.
#
#	. "$TEST_SOURCE/tests/support/tap.sh"
#
#	test_case 'an unknown event is a no'
#	run tally encode --json nonsense
#	expect_status 1
#	expect_json '.error.message | contains("nonsense")'
#
#	finish
#
# A case passes if it has expectations and all of them hold. The script runs in a temporary folder,
# $scratch, where `run` leaves the files `stdout` and `stderr`. `tally` is the command under test.

set -u
unset TALLY_CPU TALLY_SYSROOT TALLY_PACKS NO_COLOR COLUMNS
PATH=$(dirname "$TALLY"):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

tap_number=0 tap_failures=0 tap_name='' tap_command=''

tap_report() {
	[ -n "$tap_name" ] || return 0
	tap_number=$((tap_number + 1))
	[ "$tap_checks" -gt 0 ] || [ -n "$tap_skip" ] || fail 'the case expects nothing'
	if [ -n "$tap_failed" ]; then
		tap_failures=$((tap_failures + 1))
		printf 'not ok %s - %s\n' "$tap_number" "$tap_name"
	else
		printf 'ok %s - %s\n' "$tap_number" "$tap_name${tap_skip:+ # SKIP $tap_skip}"
	fi
}

test_case() {
	tap_report
	tap_name=$1 tap_checks=0 tap_failed='' tap_skip=''
}

# skip REASON: marks the case as skipped; leaving out its commands is up to the caller.
skip() {
	tap_skip=$1
}

fail() {
	tap_failed=yes
	: "${tap_name:=before the first case}" "${tap_checks:=0}" "${tap_skip:=}"
	{
		printf '%s\n' "$1"
		[ -z "$tap_command" ] || {
			printf 'after: %s (status %s)\n' "$tap_command" "$status"
			head -n 12 "$scratch/stdout" "$scratch/stderr"
		}
	} | awk '{ print "# " $0 }'
}

finish() {
	tap_report
	echo "1..$tap_number"
	[ "$tap_failures" -eq 0 ] && [ "$tap_number" -gt 0 ]
	exit
}

# run COMMAND...: sets $status. A sanitizer's report fails the case whatever the status.
run() {
	tap_command=$*
	"$@" >"$scratch/stdout" 2>"$scratch/stderr"
	status=$?
	! grep -Eq '^SUMMARY: [A-Za-z]+Sanitizer' "$scratch/stderr" || fail 'a sanitizer reported'
}

# expect COMMAND...: the command succeeds, as in `expect [ "$count" -eq 3 ]`.
expect() {
	tap_checks=$((${tap_checks:-0} + 1))
	"$@" >/dev/null || fail "expected: $*"
}

expect_not() {
	tap_checks=$((${tap_checks:-0} + 1))
	! "$@" >/dev/null || fail "did not expect: $*"
}

expect_status() {
	expect [ "$status" -eq "$1" ]
}

expect_equal() {
	expect [ "$1" = "$2" ]
}

# The whole output, but for line ends at its end.
expect_stdout() {
	expect_equal "$(cat "$scratch/stdout")" "$1"
}

expect_stderr() {
	expect_equal "$(cat "$scratch/stderr")" "$1"
}

expect_stdout_has() {
	expect grep -F -e "$1" "$scratch/stdout"
}

expect_stderr_has() {
	expect grep -F -e "$1" "$scratch/stderr"
}

# expect_json FILTER [FILE]: the file, by default the last standard output, holds JSON, and the
# jq filter gives nothing but true for it.
expect_json() {
	expect jq -e -n "[inputs | ($1)] | length > 0 and all(. == true)" "${2:-$scratch/stdout}"
}

# write_file PATH LINE...: also makes the folders.
write_file() {
	mkdir -p "$(dirname "$1")"
	(shift && printf '%s\n' "$@") >"$1"
}

# need_sample NAME: sets $sample to a file of other people's, which the project cannot carry.
# Without it the whole script is skipped.
need_sample() {
	sample=${TEST_SAMPLES:-$TEST_CACHE/samples}/$1
	[ ! -e "$sample" ] || return 0
	test_case "$1"
	skip 'TEST_SAMPLES has no such file'
	finish
}
