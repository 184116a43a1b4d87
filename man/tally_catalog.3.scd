@NAME@
list what a CPU can count

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_event*(3), *tally-list*(1)
