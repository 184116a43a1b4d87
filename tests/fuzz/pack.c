/*
 * Packs. The linker puts the functions below in place of the library's, so that a pack lies on the
 * heap, where ASan sees a read past its end, and passes its checksums, as a crafted one would.
 */
#include "host/pack.h"
#include "base/arena.h"
#include "catalog/pmu.h"
#include "fuzz/fuzz.h"

int __wrap_pack_open(const char *path, bool whole, struct image *image, struct tally_error *err);
void __wrap_pack_close(const struct image *image);
bool __wrap_pmu_is_intact(const struct pmu *pmu);
bool __real_pmu_is_intact(const struct pmu *pmu);

static struct span input;

int __wrap_pack_open(const char *path, bool whole, struct image *image, struct tally_error *err)
{
	int status = image_open(image, input.start, input.length, err);

	(void)path;
	if (!status)
		image_check(image, whole, NULL);
	return status;
}

void __wrap_pack_close(const struct image *image)
{
	(void)image;
}

bool __wrap_pmu_is_intact(const struct pmu *pmu)
{
	__real_pmu_is_intact(pmu);
	return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* Of the seed: a CPU that only it has, by name and identifier, and one that is built in. */
	static const char *const cpus[] = { "samplelake", "GenuineIntel-6-F1", "bonnell" };
	struct tally_context_options options = {
		.size = sizeof(options),
		.flags = TALLY_IGNORE_ENVIRONMENT | TALLY_CHECK_PACKS,
		.packs = "input",
	};

	input = (struct span){ (const char *)data, size };
	for (size_t i = 0; i < COUNT_OF(cpus); i++) {
		options.cpu = cpus[i];
		fuzz_use_context(&options);
	}
	return 0;
}
