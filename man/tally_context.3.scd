@NAME@
choose the CPU and the machine to answer for

@HEAD@

@REFERENCE@
# SEE ALSO

*libtally*(3), *tally_context_assume*(3), *tally*(1)
