#include "pool.h"

#include <stdio.h>

const char *const suffixes[] = {
	":p",	       ":pp", ":ppp", ":cmask=1", ":cmask=2:inv=1", ":cmask=1:edge=1", ":any=1",
	":cmask=1:pp", ":u",  ":k",   NULL,
};

#define SUFFIX_COUNT (sizeof(suffixes) / sizeof(suffixes[0]) - 1)

static void spell(char *text, const struct pool *pool, const char *name, const char *suffix)
{
	if (pool->pmu)
		snprintf(text, MAX_TEXT, "%s/%s/%s", pool->pmu, name, suffix);
	else
		snprintf(text, MAX_TEXT, "%s%s", name, suffix);
}

/* AMD's precise events belong to another PMU, which the rig lacks. */
static bool can_be_judged(const struct tally_event *event)
{
	for (size_t i = 0; i < event->encoding_count; i++)
		if (event->encodings[i]->obstacle ||
		    (event->encodings[i]->precise_ip && __builtin_cpu_is("amd")))
			return false;
	return true;
}

/* NULL if the event is of no use. */
static struct tally_events *try_text(const struct pool *pool, const char *text)
{
	struct tally_events *events = try_events(pool->context, text, NULL);

	if (events && can_be_judged(tally_events_get(events, 0)))
		return events;
	tally_events_free(events);
	return NULL;
}

static struct family *find_family(struct pool *pool, const char *key)
{
	for (size_t i = 0; i < pool->family_count; i++)
		if (strcmp(pool->families[i].key, key) == 0)
			return &pool->families[i];
	assert_true(pool->family_count < MAX_FAMILIES);
	struct family *family = &pool->families[pool->family_count++];

	snprintf(family->key, sizeof(family->key), "%s", key);
	return family;
}

/* An event that has a value for an extra register goes with the others of its code. */
static void add_entry(struct pool *pool, const struct tally_entry *entry)
{
	char text[MAX_TEXT];
	char key[64];

	spell(text, pool, entry->name, "");
	struct tally_events *events = try_text(pool, text);

	if (!events)
		return;
	const uint64_t *config = first_encoding(events)->config;

	snprintf(key, sizeof(key), "%s %s %x", entry->pmu, entry->counters,
		 config[1] ? (unsigned int)config[0] & 0xff : 0);
	tally_events_free(events);
	struct family *family = find_family(pool, key);

	family->entries =
		reallocarray(family->entries, family->count + 1, sizeof(*family->entries));
	assert_non_null(family->entries);
	family->entries[family->count++] = entry;
}

static bool belongs(const struct pool *pool, const struct tally_entry *entry)
{
	if (strcmp(entry->pmu, "hardware") == 0 || strcmp(entry->pmu, "hw_cache") == 0)
		return true;
	return pool->pmu ? strcmp(entry->pmu, pool->pmu) == 0 : strncmp(entry->pmu, "cpu", 3) == 0;
}

struct pool pool_open(struct tally_context *context, const char *pmu)
{
	struct pool pool = { context, list_catalog(context, TALLY_LIST_EVENTS), pmu };

	for (const struct tally_entry *const *entry = pool.catalog->entries; *entry; entry++)
		if (belongs(&pool, *entry))
			add_entry(&pool, *entry);
	assert_true(pool.family_count >= 3);
	return pool;
}

void pool_close(struct pool *pool)
{
	for (size_t i = 0; i < pool->family_count; i++)
		free(pool->families[i].entries);
	tally_catalog_free(pool->catalog);
}

bool set_add(struct set *set, const struct pool *pool, const char *name, const char *suffix)
{
	assert_true(set->count < MAX_SET);
	spell(set->texts[set->count], pool, name, suffix);
	struct tally_events *events = try_text(pool, set->texts[set->count]);

	if (!events)
		return false;
	tally_events_free(events);
	set->count++;
	return true;
}

static const struct family *draw_family(const struct pool *pool, struct rng *rng)
{
	return &pool->families[rng_below(rng, pool->family_count)];
}

static const char *draw_suffix(struct rng *rng, size_t odds)
{
	return rng_one_in(rng, odds) ? suffixes[rng_below(rng, SUFFIX_COUNT)] : "";
}

struct theme theme_draw(const struct pool *pool, struct rng *rng)
{
	struct theme theme = { .suffix = draw_suffix(rng, 3) };

	for (size_t i = 0; i < 3; i++)
		theme.families[i] = draw_family(pool, rng);
	return theme;
}

void set_grow(struct set *set, const struct pool *pool, const struct theme *theme, struct rng *rng)
{
	for (;;) {
		const struct family *family = rng_one_in(rng, 4) ? draw_family(pool, rng)
								 : RNG_PICK(rng, theme->families);
		const char *name = family->entries[rng_below(rng, family->count)]->name;

		if (set_add(set, pool, name,
			    rng_one_in(rng, 2) ? theme->suffix : draw_suffix(rng, 8)))
			return;
	}
}

/* Each has a label, so that equal events stay apart. */
struct tally_events *set_events(const struct set *set, struct tally_context *context)
{
	char text[MAX_SET * (MAX_TEXT + 16)];
	size_t length = 0;

	for (size_t i = 0; i < set->count; i++)
		length += (size_t)snprintf(text + length, sizeof(text) - length, "%s:name=e%zu ",
					   set->texts[i], i);
	return try_events(context, text, NULL);
}
