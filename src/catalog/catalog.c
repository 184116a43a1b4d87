#include "catalog/catalog.h"

#include "base/suggest.h"

bool cpu_pmu(struct cpu cpu, uint32_t position, struct pmu *pmu)
{
	struct image_range range = image_clamp(cpu.image, SECTION_PMUS, cpu.record->pmus);

	if (position >= range.count)
		return false;
	pmu_bind(pmu, cpu.image, cpu.record,
		 image_record(cpu.image, SECTION_PMUS, range.first + position));
	return true;
}

bool image_find_cpu(const struct image *image, const char *name, struct cpu *cpu)
{
	for (uint32_t i = 0; i < image_count(image, SECTION_CPUS); i++) {
		*cpu = image_cpu_at(image, i);
		if (strcmp(cpu_name(*cpu), name) == 0)
			return true;
	}
	return false;
}

static bool is_hidden(const struct catalog *catalog, size_t layer, struct cpu cpu)
{
	struct cpu above;

	for (size_t i = 0; i < layer; i++)
		if (image_find_cpu(catalog->images[i], cpu_name(cpu), &above))
			return true;
	return false;
}

bool catalog_next_cpu(const struct catalog *catalog, struct cpu_cursor *cursor, struct cpu *cpu)
{
	for (; cursor->image < catalog->count; cursor->image++, cursor->position = 0) {
		const struct image *image = catalog->images[cursor->image];

		while (cursor->position < image_count(image, SECTION_CPUS)) {
			*cpu = image_cpu_at(image, cursor->position++);
			if (!(cpu->record->flags & CPU_COMMON) &&
			    !is_hidden(catalog, cursor->image, *cpu))
				return true;
		}
	}
	return false;
}

struct cpu catalog_common(const struct catalog *catalog)
{
	const struct image *builtin = catalog->images[catalog->count - 1];
	uint32_t index = 0;

	while (index < image_count(builtin, SECTION_CPUS) &&
	       !(image_cpu_at(builtin, index).record->flags & CPU_COMMON))
		index++;
	return image_cpu_at(builtin, index);
}

static bool id_matches(const struct image *image, const struct image_id *range,
		       const struct cpu_id *id)
{
	for (unsigned int i = 0; i < id->known; i++)
		if (id->part[i] < range->low[i] || id->part[i] > range->high[i])
			return false;
	return span_is(span_of(id->vendor), image_text(image, range->vendor));
}

static bool find_id(const struct catalog *catalog, const struct cpu_id *id, uint32_t fallback,
		    struct cpu *cpu)
{
	for (size_t layer = 0; layer < catalog->count; layer++) {
		const struct image *image = catalog->images[layer];

		for (uint32_t i = 0; i < image_count(image, SECTION_IDS); i++) {
			const struct image_id *range = image_record(image, SECTION_IDS, i);

			if (!id_matches(image, range, id))
				continue;
			*cpu = image_cpu_at(image, range->cpu);
			if ((cpu->record->flags & CPU_FALLBACK) == fallback)
				return true;
		}
	}
	return false;
}

bool catalog_find_id(const struct catalog *catalog, const struct cpu_id *id, struct cpu *cpu)
{
	return find_id(catalog, id, 0, cpu) || find_id(catalog, id, CPU_FALLBACK, cpu);
}

/* "Sapphire Rapids", "sapphire-rapids" and "sapphirerapids" are one name. */
static bool same_cpu_name(struct span typed, struct span name)
{
	for (;; typed = span_skip(typed, 1), name = span_skip(name, 1)) {
		while (typed.length && strchr(" -_", typed.start[0]))
			typed = span_skip(typed, 1);
		while (name.length && strchr("-_", name.start[0]))
			name = span_skip(name, 1);
		if (!typed.length || !name.length)
			return typed.length == name.length;
		if (ascii_lower(typed.start[0]) != ascii_lower(name.start[0]))
			return false;
	}
}

static bool is_called(struct cpu cpu, struct span typed)
{
	struct span aliases = span_of(image_text(cpu.image, cpu.record->aliases));
	struct span alias;

	while (span_word(&aliases, &alias))
		if (same_cpu_name(typed, alias))
			return true;
	return same_cpu_name(typed, span_of(cpu_name(cpu)));
}

static bool find_name(const struct catalog *catalog, struct span typed, struct cpu *cpu)
{
	for (size_t layer = 0; layer < catalog->count; layer++) {
		for (uint32_t i = 0; i < image_count(catalog->images[layer], SECTION_CPUS); i++) {
			*cpu = image_cpu_at(catalog->images[layer], i);
			if (!(cpu->record->flags & CPU_COMMON) && is_called(*cpu, typed))
				return true;
		}
	}
	return false;
}

static int fail_unknown_cpu(const struct catalog *catalog, struct span typed,
			    struct tally_error *err)
{
	struct suggestions near = { .typed = typed };
	struct cpu_cursor cursor = { 0 };
	struct arena arena = { 0 };
	struct cpu cpu;

	while (err && catalog_next_cpu(catalog, &cursor, &cpu)) {
		struct span aliases = span_of(image_text(cpu.image, cpu.record->aliases));
		struct span alias;
		const char *copy;

		suggestions_offer(&near, cpu_name(cpu));
		while (span_word(&aliases, &alias) && (copy = arena_string(&arena, alias)))
			suggestions_offer(&near, copy);
	}
	error_set(err, TALLY_ERR_USAGE, "no CPU is called '%.*s'", SPAN_ARGS(typed));
	if (!suggestions_hint(&near, err))
		error_hint(err, "give a name from `tally list --cpus`, or an identifier such as "
				"GenuineIntel-6-8F");
	arena_free(&arena);
	return TALLY_ERR_USAGE;
}

/* Some models are two CPUs, told apart by the stepping alone. */
static int check_stepping(const struct catalog *catalog, struct cpu_id id, struct span typed,
			  struct tally_error *err)
{
	struct cpu early;
	struct cpu late;

	if (id.known != ID_PARTS - 1)
		return 0;
	id.known = ID_PARTS;
	if (!find_id(catalog, &id, 0, &early))
		return 0;
	id.part[ID_PARTS - 1] = 0xf;
	if (!find_id(catalog, &id, 0, &late) || strcmp(cpu_name(early), cpu_name(late)) == 0)
		return 0;
	error_set(err, TALLY_ERR_USAGE, "%.*s is %s or %s, depending on the stepping",
		  SPAN_ARGS(typed), cpu_name(early), cpu_name(late));
	error_hint(err, "give one of those names, or add the stepping as in %.*s-4",
		   SPAN_ARGS(typed));
	return TALLY_ERR_USAGE;
}

int catalog_find_cpu(const struct catalog *catalog, const char *text, struct cpu *cpu,
		     struct cpu_id *id, struct tally_error *err)
{
	struct span typed = span_trim(span_of(text));

	*id = (struct cpu_id){ 0 };
	if (find_name(catalog, typed, cpu))
		return 0;
	if (cpu_id_parse(typed, id) && catalog_find_id(catalog, id, cpu))
		return check_stepping(catalog, *id, typed, err);
	return fail_unknown_cpu(catalog, typed, err);
}

/* Puts `pmu` under its namesake among pmus[first...], or at the end if there is none. */
static bool lay_under(struct arena *arena, struct list *pmus, size_t first, struct pmu *pmu)
{
	for (size_t i = first; i < pmus->count; i++) {
		struct pmu *above = pmus->items[i];

		if (above->image == pmu->image || strcmp(above->name, pmu->name) != 0)
			continue;
		while (above->beneath)
			above = (struct pmu *)above->beneath;
		above->beneath = pmu;
		return true;
	}
	return list_push(arena, pmus, pmu);
}

bool catalog_bind_pmus(const struct catalog *catalog, struct cpu cpu, size_t size,
		       struct arena *arena, struct list *pmus)
{
	size_t first = pmus->count;

	for (size_t layer = 0; layer < catalog->count; layer++) {
		struct cpu same = cpu;
		struct pmu bound;

		if (catalog->images[layer] != cpu.image &&
		    !image_find_cpu(catalog->images[layer], cpu_name(cpu), &same))
			continue;
		for (uint32_t i = 0; cpu_pmu(same, i, &bound); i++) {
			struct pmu *pmu = arena_array(arena, 1, size);

			if (!pmu)
				return false;
			*pmu = bound;
			if (!lay_under(arena, pmus, first, pmu))
				return false;
		}
	}
	return true;
}
