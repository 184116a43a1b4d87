@NAME@
get the values of control registers

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_plan*(3), *tally-plan*(1)
