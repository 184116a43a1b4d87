/* Texts that libpfm 2 parses: an event's name or its code. */
#include <perfmon/pfmlib.h>

#include "fuzz/fuzz.h"

static int print_nothing(const char *format, ...)
{
	(void)format;
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	char *text = fuzz_string(data, size);
	char *name;
	int index;

	FUZZ_CHECK(pfm_force_pmu(PFMLIB_GENERIC_PMU) == PFMLIB_SUCCESS);
	int printed = pfm_print_event_info(text, print_nothing);

	if (pfm_find_event(text, &index) == PFMLIB_SUCCESS)
		FUZZ_CHECK(printed == PFMLIB_SUCCESS && pfm_get_event_name(index, &name) == 0);
	free(text);
	return 0;
}
