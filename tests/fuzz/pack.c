/*
 * Packs. The linker puts the functions below in place of the library's, so that a pack lies on the
 * heap, where ASan sees a read past its end, and passes its checksums, as a crafted one would.
 */
#include "host/pack.h"
#include "base/arena.h"
#include "catalog/pmu.h"
#include "fuzz/fuzz.h"

int __wrap_pack_map(const char *path, struct span *bytes, struct tally_error *err);
void __wrap_pack_unmap(struct span bytes);
int __wrap_image_check(const struct image *image, bool whole, struct tally_error *err);
int __real_image_check(const struct image *image, bool whole, struct tally_error *err);
bool __wrap_pmu_is_intact(const struct pmu *pmu);
bool __real_pmu_is_intact(const struct pmu *pmu);

static struct span input;

int __wrap_pack_map(const char *path, struct span *bytes, struct tally_error *err)
{
	(void)path;
	(void)err;
	*bytes = input;
	return 0;
}

void __wrap_pack_unmap(struct span bytes)
{
	(void)bytes;
}

int __wrap_image_check(const struct image *image, bool whole, struct tally_error *err)
{
	__real_image_check(image, whole, err);
	return 0;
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
