/* A file of events, as `@FILE` names one. */
#include <string.h>

#include "base/list_file.h"
#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct tally_context_options options = { sizeof(options),
							      TALLY_IGNORE_ENVIRONMENT, "skl" };
	static struct tally_context *context;
	struct tally_error err = TALLY_ERROR_INIT;
	struct arena arena = { 0 };
	struct span text;

	FUZZ_CHECK(context || tally_context_open(&options, &context, NULL) == 0);
	tree_write_bytes(fuzz_tree(), "events", data, size);
	int status = list_file_read(&arena, tree_path(fuzz_tree(), "events"), &text, &err);

	if (fuzz_check_status(status, &err) == 0) {
		FUZZ_CHECK(text.length <= size && strlen(text.start) == text.length);
		FUZZ_CHECK(!strchr(text.start, '\r'));
		fuzz_use_events(context, text.start);
	}
	arena_free(&arena);
	return 0;
}
