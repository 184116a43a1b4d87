@NAME@
check that the counters tell the truth

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally-verify*(1)
