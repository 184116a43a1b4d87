@NAME@
compute presets and metrics

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_event*(3), *tally_counters_amount*(3)
