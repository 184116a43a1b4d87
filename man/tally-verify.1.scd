@HEAD@

Runs small workloads whose counts are known, and prints for each event and
preset what was expected, what was counted, and a verdict. It also tries plans
on the running driver, and compares reads in user space with the kernel's. What
differs gets its consequence. The output of *--json* names no host or user, and
is meant for bug reports.

@NOTES@

@OPTIONS@
# SEE ALSO

*tally*(1), *tally-doctor*(1), *tally_verify*(3)

The guide is _verify.md_; see *tally*(1) for its folder.
