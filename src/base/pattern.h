/* Regular expressions from vendors' files and from packs. */
#ifndef TALLY_BASE_PATTERN_H
#define TALLY_BASE_PATTERN_H

#include "base/span.h"

#define MAX_PATTERN 200

/*
 * Whether regcomp() may be given it. The C library's time and memory double with each repeat of a
 * repeat and with each anchor in a choice, so a tame pattern has none of those.
 */
bool pattern_is_tame(struct span pattern);

#endif
