@NAME@
find why counting fails

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally-doctor*(1)
