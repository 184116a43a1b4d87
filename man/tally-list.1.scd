@HEAD@

Lists the events of this machine, or of the CPU that *--cpu* names, each with
its PMU and description. The exit status is 1 if nothing matches.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-info*(1), *tally-choose*(1)

The guide is _events.md_; see *tally*(1) for its folder.
