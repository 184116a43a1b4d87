@HEAD@

A pack adds vendors' descriptions and metrics to the built-in tables, and CPUs
that are newer than this release. The import reports what it added and what it
skipped, and replaces the pack whole or not at all.

@NOTES@

@OPTIONS@
# SEE ALSO

*tally*(1), *tally-list*(1)

The guide is _packs.md_; see *tally*(1) for its folder.
