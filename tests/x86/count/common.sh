# shellcheck shell=sh
# What the tests of counting share. Expected counts come from the rates in ../README.md, and from the
# codes that the vendors publish.
. "$TEST_SOURCE/tests/support/tap.sh"

# count_of UNITS CODE [EXTRA-REGISTER]: for an event with no rate of its own.
count_of() {
	echo $(($1 * (1 + ($2 % 199 + ${3:-0} % 197) % 199)))
}

# The last CSV's counts on one line, each after its CPU or thread. ~ marks one that is not exact.
counts() {
	awk '/^[^;].*;;/ {
		mark = /;100\.00;/ ? "" : "~"
		sub(/;;.*/, "")
		printf "%s%s%s", gap, mark, $0
		gap = " "
	}' "$scratch/stderr"
}

metrics() {
	awk -F';' '/^;/ { printf "%s%s", gap, $(NF - 1); gap = " " }' "$scratch/stderr"
}

run_stat() {
	run tally stat -x';' "$@"
	expect_status 0
}

# expect_counts COUNTS ARGUMENT-OF-STAT...
expect_counts() {
	expected=$1
	shift
	run_stat "$@"
	expect_equal "$(counts)" "$expected"
}

expect_counts_as_perf() {
	expect_counts "$@"
	shift
	run perf stat -x';' "$@"
	expect_equal "$(counts)" "$expected"
}

# are_near PERCENT COUNTS TRUTHS: both have ~ before the same counts, and only those differ.
are_near() {
	awk -v percent="$1" -v counts="$2" -v truths="$3" 'BEGIN {
		if (split(counts, count) != split(truths, truth))
			exit 1
		for (i in truth) {
			is_estimate = sub(/~/, "", truth[i])
			if (sub(/~/, "", count[i]) != is_estimate)
				exit 1
			slack = is_estimate * truth[i] * percent / 100
			if (count[i] + slack < truth[i] + 0 || count[i] - slack > truth[i] + 0)
				exit 1
		}
	}'
}

# expect_estimates PERCENT TRUTH...: for the last counts.
expect_estimates() {
	percent=$1
	shift
	expect are_near "$percent" "$(counts)" "$*"
}

# raw_events CODE...: prints them as a list of events.
raw_events() {
	printf 'r%x,' "$@" | sed 's/,$//'
}

# counts_of MARK UNITS CODE...
counts_of() {
	mark=$1 units=$2
	shift 2
	for code; do
		echo "$mark$(count_of "$units" "$code")"
	done | xargs
}
