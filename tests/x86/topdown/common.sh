# shellcheck shell=sh
# What the tests of top-down share.
. "$TEST_SOURCE/tests/x86/count/common.sh"

# expect_metrics TOLERANCE STATUS NAME=VALUE...: in the file `counts`. STATUS is a pattern.
expect_metrics() {
	tolerance=$1 state=$2
	shift 2
	known=$(echo "$*" | sed 's/\([a-z_]*\)=\([^ ]*\)/\1: (\2),/g; s/,$//')
	expect_json "INDEX(.metrics[]; .name) as \$found | {$known} | to_entries[] |
		(\$found[.key].status | test(\"^($state)\$\")) and (\$found[.key].value - .value | fabs) <= $tolerance" counts
}

# The rig's shares, which are in 255ths of the slots.
of_255() {
	for pair; do
		echo "${pair%=*}=100*${pair#*=}/255"
	done
}

level1=$(of_255 retiring=68 bad_speculation=17 frontend_bound=34 backend_bound=136)
level2=$(of_255 heavy_operations=20 light_operations=48 branch_mispredicts=12 machine_clears=5 \
	fetch_latency=25 fetch_bandwidth=9 memory_bound=100 core_bound=36)
export level1 level2
set -f
