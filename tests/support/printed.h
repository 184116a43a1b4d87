/* A printf for calls that take one, whose output a test can read. */
#ifndef TALLY_SUPPORT_PRINTED_H
#define TALLY_SUPPORT_PRINTED_H

#include <stdarg.h>
#include <stdio.h>

static char printed[8192];
static size_t printed_length;

__attribute__((format(printf, 1, 2))) static inline int print_to_memory(const char *format, ...)
{
	size_t room = sizeof(printed) - printed_length;
	va_list arguments;

	va_start(arguments, format);
	int length = vsnprintf(printed + printed_length, room, format, arguments);

	va_end(arguments);
	printed_length += (size_t)length < room ? (size_t)length : 0;
	return length;
}

/* All since the last call. */
static inline const char *take_printed(void)
{
	printed[printed_length] = '\0';
	printed_length = 0;
	return printed;
}

#endif
