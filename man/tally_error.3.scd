@NAME@
the cause and cure of a failure

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_counters*(3)
