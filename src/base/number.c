#include "base/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

static unsigned int digit_value(char c)
{
	if (ascii_is_digit(c))
		return (unsigned int)(c - '0');
	c = ascii_lower(c);
	return c >= 'a' && c <= 'f' ? (unsigned int)(c - 'a' + 10) : UINT8_MAX;
}

bool number_parse_base(struct span text, unsigned int base, uint64_t *value)
{
	uint64_t result = 0;

	for (size_t i = 0; i < text.length; i++) {
		unsigned int digit = digit_value(text.start[i]);

		if (digit >= base || __builtin_mul_overflow(result, base, &result) ||
		    __builtin_add_overflow(result, digit, &result))
			return false;
	}
	*value = result;
	return text.length > 0;
}

bool number_parse(struct span text, uint64_t *value)
{
	if (span_starts_with(text, "0x"))
		return number_parse_base(span_skip(text, 2), 16, value);
	return number_parse_base(text, 10, value);
}

bool number_parse_real(struct span text, double *value)
{
	char buffer[128];
	char *end;

	if (!span_copy(text, buffer, sizeof(buffer)))
		return false;
	if (!ascii_is_digit(buffer[0]) && buffer[0] != '.')
		return false;
	locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);

	if (!c_locale)
		return false;
	*value = strtod_l(buffer, &end, c_locale);
	freelocale(c_locale);
	return end == buffer + text.length && isfinite(*value);
}

int number_next_range(struct span *list, uint64_t *first, uint64_t *last)
{
	struct span range;
	struct span low;

	if (!span_split(list, ',', &range))
		return 0;
	if (!span_split(&range, '-', &low) || !number_parse(span_trim(low), first))
		return -1;
	*last = *first;
	if (range.start && !number_parse(span_trim(range), last))
		return -1;
	return *first <= *last ? 1 : -1;
}

bool number_list_has(struct span list, uint64_t number)
{
	uint64_t first;
	uint64_t last;

	while (number_next_range(&list, &first, &last) > 0)
		if (first <= number && number <= last)
			return true;
	return false;
}

int number_count_cpus(struct span list)
{
	uint64_t count = 0;
	uint64_t first;
	uint64_t last;

	while (number_next_range(&list, &first, &last) > 0 && last < MAX_CPUS)
		count += last - first + 1;
	return count < MAX_CPUS ? (int)count : MAX_CPUS;
}
