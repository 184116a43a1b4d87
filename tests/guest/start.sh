# shellcheck shell=sh
# How the first process of either emulated machine starts: commands, file systems and users.

/bin/busybox mkdir -p /proc /sys /dev /tmp /sbin /usr/sbin
/bin/busybox mount -t proc proc /proc
/bin/busybox --install -s
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
mount -t tracefs tracefs /sys/kernel/tracing
mount -t cgroup2 cgroup2 /sys/fs/cgroup
ln -s /proc/self/fd /dev/fd
chmod 1777 /tmp

printf '%s\n' root:x:0:0::/tmp:/bin/sh tester:x:1000:1000::/tmp:/bin/sh >/etc/passwd
printf '%s\n' root:x:0: tester:x:1000: >/etc/group
