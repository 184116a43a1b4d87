@HEAD@

Asks the running kernel whether this user can count each event, and gives the
cause and the cure where not. It suits a script that must choose its events
before it starts a long job.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1), *tally-doctor*(1)

The guide is _counting.md_; see *tally*(1) for its folder.
