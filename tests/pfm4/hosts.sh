#!/bin/sh
# hosts.sh DIFFERENTIAL OURS THEIRS: both libraries find the same PMU under each emulated CPUID.
. "$TEST_SOURCE/tests/support/tap.sh"
cd "$OLDPWD" || exit

while read -r vendor family models; do
	for model in $models; do
		test_case "$vendor-$family-$model"
		run qemu-x86_64 -cpu "max,vendor=$vendor,family=$family,model=$model" "$@" host
		expect_status 0
	done
done <<EOF
GenuineIntel 6 15 28 26 44 42 62 63 79 94 92 87 106 126 143
GenuineIntel 15 2 3
AuthenticAMD 15 5
AuthenticAMD 16 4
AuthenticAMD 21 1
AuthenticAMD 23 1 49
AuthenticAMD 25 1 17
EOF

finish
