# shellcheck shell=sh
# Running a program on the drop-in and on the system's libpfm4.

drop_in=$TEST_BUILD/compat/pfm4

ours() {
	LD_LIBRARY_PATH=$drop_in "$@"
}

theirs() {
	"$@"
}

expect_both_load() {
	run ours env LD_TRACE_LOADED_OBJECTS=1 "$1"
	expect_stdout_has "$drop_in/libpfm.so.4"
	run theirs env LD_TRACE_LOADED_OBJECTS=1 "$1"
	expect grep -E '=> (/usr)?/lib.*/libpfm\.so\.4' stdout
}
