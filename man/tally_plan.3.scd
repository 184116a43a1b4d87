@NAME@
find which events fit together

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_event*(3), *tally-plan*(1)
