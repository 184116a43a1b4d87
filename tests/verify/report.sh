# shellcheck shell=sh
# What holds for a report from any machine. It comes after tap.sh.

# shellcheck disable=SC2016
consistent='[.checks[].verdict] as $all |
	$status == (if $all | index("differs") then 1 elif $all | index("agrees") then 0 else 2 end) and
	all(.checks[]; has("name") and has("workload") and has("expected") and
		if .verdict == "unavailable" then .counted == null and (.cause | length) > 0
		elif .verdict == "agrees" then .counted >= .low and .counted <= .high
		else .verdict == "differs" and (.consequence | length) > 0 end)'

# verify ARGUMENT...: runs it with --json, and leaves the report in `stdout`.
verify() {
	run tally verify --json "$@"
	expect_json "${status:?} as \$status | $consistent"
}

# expect_verdict VERDICT NAME...: on every workload and kind of core.
expect_verdict() {
	verdict=$1
	shift
	expect_json "(\"$*\" / \" \")[] as \$name |
		[.checks[] | select(.name == \$name) | .verdict] | unique == [\"$verdict\"]"
}

expect_table_fits() {
	expect_equal "$(grep -E ' (agrees|differs)$' stdout | awk 'length > 80')" ''
}
