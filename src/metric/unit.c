/* A metric's unit, and the factor that stands before it. */
#include "base/number.h"
#include "metric/definition.h"
#include "metric/token.h"

const char *unit_split(const char *text, double *factor)
{
	const char *end = number_end(text);

	if (!number_parse_real(span_between(text, end), factor))
		*factor = 1;
	return end + strspn(end, " \t");
}

/* What stands within a number in other notations. Outside ASCII are dashes and signs for times. */
static bool joins_digits(char c)
{
	return c && (strchr(" \t,.'_^*/+-", c) || (unsigned char)c > 0x7f);
}

bool unit_is_misread(const char *text)
{
	const char *end = number_end(text);
	double factor;

	if (end == text)
		return (text[0] == '-' || text[0] == '+') && number_end(text + 1) != text + 1;
	if (!number_parse_real(span_between(text, end), &factor) || factor == 0)
		return true;
	end += ascii_lower(*end) == 'e' || ascii_lower(*end) == 'x';
	while (joins_digits(*end))
		end++;
	return ascii_is_digit(*end);
}
