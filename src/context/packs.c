/* The packs that a context lays over the built-in image. A bad one is a warning, not a failure. */
#include <limits.h>

#include "context/context.h"
#include "host/pack.h"

static void warn_of_pack(struct tally_context *context, const char *path, const char *reason)
{
	struct tally_error warning = TALLY_ERROR_INIT;

	error_set(&warning, TALLY_ERR_FILE, "going on without the pack %s: %s", path, reason);
	error_hint(&warning, "make it again with `tally import`, or remove it");
	context_warn(context, &warning);
}

/* NULL, with a warning, if the pack is refused. */
static const struct image *open_pack(struct tally_context *context, const char *path, bool whole)
{
	struct image *image = arena_new(&context->arena, struct image, 1);
	struct tally_error refusal = TALLY_ERROR_INIT;

	if (image && pack_open(path, whole, image, &refusal) == 0)
		return image;
	warn_of_pack(context, path, image ? refusal.message : "out of memory");
	return NULL;
}

static int add_pack(struct tally_context *context, struct span name, bool whole,
		    struct tally_error *err)
{
	struct catalog *catalog = &context->catalog;
	const char *path = arena_string(&context->arena, name);

	if (catalog->count == MAX_PACKS) {
		error_set(err, TALLY_ERR_USAGE, "more than %d packs are named", MAX_PACKS);
		error_hint(err, "import their sources into one pack");
		return TALLY_ERR_USAGE;
	}
	if (!list_push(&context->arena, &context->pack_paths, path))
		return fail_memory(err);
	const struct image *image = open_pack(context, path, whole);

	if (image)
		catalog->images[catalog->count++] = image;
	else
		list_truncate(&context->pack_paths, catalog->count);
	return 0;
}

int context_open_packs(struct tally_context *context, const char *list, bool with_users, bool whole,
		       struct tally_error *err)
{
	struct span rest = list ? span_of(list) : (struct span){ 0 };
	struct span name;
	char buffer[PATH_MAX];
	struct text path = TEXT_IN(buffer);
	int status = builtin_image_open(&context->builtin, err);

	while (!status && span_split(&rest, ':', &name))
		if (name.length)
			status = add_pack(context, name, whole, err);
	if (!status && with_users && pack_find_users(&path))
		status = add_pack(context, text_span(&path), whole, err);
	context->catalog.images[context->catalog.count++] = &context->builtin;
	return status;
}

void context_close_packs(struct tally_context *context)
{
	for (size_t i = 0; i + 1 < context->catalog.count; i++)
		pack_close(context->catalog.images[i]);
	if (context->installed)
		pack_close(context->installed);
}

static bool has_damaged_events(const struct image *image, const char *name)
{
	struct cpu cpu;
	struct pmu pmu;

	if (!image_find_cpu(image, name, &cpu))
		return false;
	for (uint32_t i = 0; cpu_pmu(cpu, i, &pmu); i++)
		if (!pmu_is_intact(&pmu))
			return true;
	return false;
}

bool context_drop_damaged_pack(struct tally_context *context)
{
	struct catalog *catalog = &context->catalog;
	void **paths = context->pack_paths.items;
	size_t layer = 0;

	while (layer + 1 < catalog->count &&
	       !has_damaged_events(catalog->images[layer], cpu_name(context->cpu)))
		layer++;
	if (layer + 1 == catalog->count)
		return false;
	warn_of_pack(context, paths[layer], "it is corrupt: a table of events was altered");
	pack_close(catalog->images[layer]);
	for (catalog->count--; layer < catalog->count; layer++) {
		catalog->images[layer] = catalog->images[layer + 1];
		paths[layer] = paths[layer + 1];
	}
	return true;
}

const struct image *context_installed_pack(struct tally_context *context)
{
	char buffer[PATH_MAX];
	struct text path = TEXT_IN(buffer);

	context_lock(context);
	if (!context->installed_sought && pack_find_installed(&path))
		context->installed = open_pack(context, buffer, true);
	context->installed_sought = true;
	context_unlock(context, 0);
	return context->installed;
}
