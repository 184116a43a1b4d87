@HEAD@

Tries each of the CPU's events beside the given ones, and lists those that would
still fit in one pass. No counter is opened, so it works for any CPU.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-plan*(1), *tally_set_add*(3)

The guide is _planning.md_; see *tally*(1) for its folder.
