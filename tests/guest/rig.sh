#!/bin/sh
. "$TEST_SOURCE/tests/support/tap.sh"

test_case "the guest's output and exit status come back unchanged"
# shellcheck disable=SC2016
run "$TEST_SOURCE/tests/guest/run" --user --cpu cortex-a57 --sysctl kernel.perf_event_paranoid=1 \
	sh -c 'id -u; cat /proc/sys/kernel/perf_event_paranoid; printf %s "$0" >&2; exit 7' "it's \$x"
expect_status 7
expect_stdout "1000
1
it's \$x"

finish
