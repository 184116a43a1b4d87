@HEAD@

Prints the members of *struct perf_event_attr* that select each event. One name
may have several encodings: one for each kind of core on a hybrid, and one for
each instance of an uncore PMU. No counter is opened, so it works for any CPU.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-info*(1), *tally_encode*(3), *perf_event_open*(2)

The guide is _events.md_; see *tally*(1) for its folder.
