@HEAD@

Shows what a name stands for. For an event that is its description, its encoding
field by field, the counters that it can use and the modifiers that it takes.
For a preset or metric it is the formula, the events, and what the value misses.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-list*(1), *tally-encode*(1)

The guide is _events.md_; see *tally*(1) for its folder.
