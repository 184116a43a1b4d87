/* What the PAPI drop-in parses: the input is a file of presets, and each line an event's name. */
#include <papi.h>
#include <string.h>

#include "fuzz.h"

static void use_event(int set, int code)
{
	PAPI_event_info_t info;
	char name[PAPI_MAX_STR_LEN];

	FUZZ_CHECK(PAPI_get_event_info(code, &info) == PAPI_OK);
	FUZZ_CHECK(PAPI_event_code_to_name(code, name) ==
		   (strlen(info.symbol) < sizeof(name) ? PAPI_OK : PAPI_EBUF));
	PAPI_add_event(set, code);
}

static void use_each(int set, int code)
{
	for (int step = PAPI_ENUM_FIRST; !PAPI_enum_event(&code, step); step = PAPI_ENUM_EVENTS)
		use_event(set, code);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	const char *path = tree_write_bytes(fuzz_tree(), "events.csv", data, size);
	PAPI_option_t option = { .events_file = (char *)path };
	char *text = fuzz_string(data, size);
	int code;
	int set = PAPI_NULL;

	setenv("TALLY_CPU", "spr", 1);
	/* Read both ways, the user's events build on the file's own presets. */
	setenv("PAPI_CSV_EVENT_FILE", size % 2 ? path : "", 1);
	FUZZ_CHECK(PAPI_library_init(PAPI_VER_CURRENT) > 0 &&
		   PAPI_create_eventset(&set) == PAPI_OK);
	PAPI_set_opt(PAPI_USER_EVENTS_FILE, &option);
	use_each(set, PAPI_UE_MASK);
	if (size % 2)
		use_each(set, PAPI_PRESET_MASK);
	for (char *rest = text, *line; (line = strsep(&rest, "\n"));) {
		if (PAPI_event_name_to_code(line, &code))
			continue;
		use_event(set, code);
		if (!PAPI_enum_event(&code, PAPI_NTV_ENUM_UMASKS))
			use_event(set, code);
	}
	PAPI_shutdown();
	free(text);
	return 0;
}
