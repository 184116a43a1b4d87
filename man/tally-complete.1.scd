@HEAD@

Prints each word that starts with _WORD_, in any letter case, one a line; with
*--json*, as the array *words*. The completion for bash and zsh that is
installed with tally calls it.

@NOTES@

@OPTIONS@
@EXAMPLES@

# SEE ALSO

*tally*(1)
