@HEAD@

Tries what this user can do on this machine: the system call, the paranoid
level, the PMU and its free counters, the CPU's table, packs and tracepoints.
Each check prints what it found, and one that fails also prints the cure.

@NOTES@

@OPTIONS@
# SEE ALSO

*tally*(1), *tally-probe*(1), *tally-verify*(1), *tally_diagnose*(3)

The guide is _troubleshooting.md_; see *tally*(1) for its folder.
