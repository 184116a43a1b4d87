#include "base/pattern.h"

static bool is_tame_at(struct span pattern, size_t at)
{
	const char *here = pattern.start + at;
	bool follows_atom = at && !strchr(")*+?}", here[-1]);

	switch (*here) {
	case '\\':
		return false;
	case '^':
		return at == 0 || here[-1] == '[';
	case '$':
		return at + 1 == pattern.length;
	case '{':
		return follows_atom && at + 2 < pattern.length && here[2] == '}';
	case '*':
	case '+':
		return follows_atom;
	default:
		return true;
	}
}

bool pattern_is_tame(struct span pattern)
{
	for (size_t at = 0; at < pattern.length; at++)
		if (at == MAX_PATTERN || !is_tame_at(pattern, at))
			return false;
	return true;
}
