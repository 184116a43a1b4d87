@HEAD@

Shows the counter of each event in each pass. If one pass is not enough, it
names events that cannot be together, the reason, and the cure if there is one.
No counter is opened, so it works for any CPU. A plan prints what it assumes of
the machine, and *--assume* changes that.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-choose*(1), *tally-stat*(1), *tally_plan*(3)

The guide is _planning.md_; see *tally*(1) for its folder.
