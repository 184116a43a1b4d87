/* Vendors' files. The first byte picks a repository's layout, and form feeds part its files. */
#include "catalog/image.h"
#include "fuzz/fuzz.h"
#include "import/compile.h"
#include "import/readers.h"

#define MAX_FILES 4

/* In the seeds: 0, 1, 2 and 3. */
static const char *const layouts[][MAX_FILES + 1] = {
	{ "arch/x86/mapfile.csv", "arch/x86/sample/a.json", "arch/x86/sample/b.json" },
	{ "arch/arm64/mapfile.csv", "arch/arm64/arm/sample/a.json", "arch/arm64/common.json",
	  "arch/arm64/maker/chip/sys/a.json" },
	{ "mapfile.csv", "S/sample_core.json", "S/sample_uncore.json" },
	{ "pmu/sample.json" },
};

static const struct files *project_data(void)
{
	static struct arena arena;
	static struct files data = { &arena, is_needed_for_packs };

	if (!data.list.count)
		FUZZ_CHECK(files_read_folder(&data, SOURCE_ROOT "/data", "", NULL) == 0);
	return &data;
}

/* Whatever the importer writes, the library must accept. */
static void compile(struct arena *arena, struct source_data *source)
{
	struct compiler compiler = { arena, project_data() };
	struct tally_error err = TALLY_ERROR_INIT;
	struct image image;
	struct span pack;

	if (fuzz_check_status(compile_pack(&compiler, source, &pack, &err), &err))
		return;
	FUZZ_CHECK(image_open(&image, pack.start, pack.length, NULL) == 0);
	FUZZ_CHECK(image_check(&image, true, NULL) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tally_error err = TALLY_ERROR_INIT;
	struct arena arena = { 0 };
	struct files files = { &arena };
	struct source_data source;
	struct span text;

	if (size == 0)
		return 0;
	struct span rest = { (const char *)data + 1, size - 1 };

	for (const char *const *path = layouts[data[0] % COUNT_OF(layouts)];
	     *path && span_split(&rest, '\f', &text); path++)
		files_add(&files, *path, (struct span){ keep(&arena, text), text.length });
	files_sort(&files);
	if (!fuzz_check_status(source_from_files(&files, &source, &err), &err))
		compile(&arena, &source);
	arena_free(&arena);
	return 0;
}
