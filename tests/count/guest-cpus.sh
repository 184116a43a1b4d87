#!/bin/sh
# guest-cpus.sh TOUCH-PAGES: chosen CPUs, a cgroup and a tracepoint, as root in the emulated machine.
. "$TEST_SOURCE/tests/support/tap.sh"

touch_pages=$1

test_case 'a cgroup counts what runs in it, and nothing else'
# Until a controller is enabled at the root, the kernel gives its children no perf_event either.
echo +pids >/sys/fs/cgroup/cgroup.subtree_control
mkdir /sys/fs/cgroup/inside
work="$touch_pages 5000; echo \$\$ >/sys/fs/cgroup/inside/cgroup.procs; exec $touch_pages 2000"
run tally stat --json -o counts -G inside -e page-faults -- sh -c "$work"
expect_json '.events[0] | .value >= 2000 and .value < 2600' counts
run tally stat -x, -G inside -e page-faults -- sh -c "$work"
expect_stderr_has ',page-faults,inside,'

test_case 'a chosen CPU counts what runs on it, and nothing else'
run tally stat --json -o counts -C 1 -e page-faults -- \
	taskset 1 sh -c "$touch_pages 5000; taskset 2 $touch_pages 2000"
expect_json '.events[0] | .value >= 2000 and .value < 2600' counts

test_case 'a tracepoint counts each system call'
run tally stat --json -o counts -e syscalls:sys_enter_kill -- sh -c 'kill -0 1; kill -0 1; kill -0 1'
expect_json '.events[0] | .value == 3 and .status == "exact"' counts

finish
