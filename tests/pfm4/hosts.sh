#!/bin/sh
# hosts.sh DIFFERENTIAL OURS THEIRS: both libraries find the same PMU under each emulated CPUID.
. "$TEST_SOURCE/tests/support/tap.sh"
cd "$OLDPWD" || exit

while read -r vendor family models; do
	for model in $models; do
		test_case "$vendor-$family-$model"
		run qemu-x86_64 -cpu "max,vendor=$vendor,family=$family,model=$model" "$@" host
		expect_status 0
		expect_not grep 'only ours has' "$scratch/stdout"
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

# CPUs that are newer than Debian's libpfm4, with the PMUs that ours has for them.
while read -r vendor family model pmus; do
	test_case "$vendor-$family-$model"
	run qemu-x86_64 -cpu "max,vendor=$vendor,family=$family,model=$model" "$@" host
	expect_status 0
	expect grep -x "# only ours has: $pmus" "$scratch/stdout"
done <<EOF
GenuineIntel 6 207 emr,
GenuineIntel 6 173 gnr,
GenuineIntel 6 175 sierraforest,
GenuineIntel 6 151 adl_g.*
GenuineIntel 6 189 lunarlake.*
GenuineIntel 6 254 .*
AuthenticAMD 26 2 amd64_fam1ah_zen5,
AuthenticAMD 27 1 .*
EOF

finish
