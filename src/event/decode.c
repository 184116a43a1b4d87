#include "event/decode.h"

#include <inttypes.h>
#include <limits.h>

#include "event/canonical.h"

static uint64_t covered_bits(const struct fields *fields, unsigned int word)
{
	uint64_t bits = 0;

	for (const struct tally_field *const *field = fields->list; *field; field++)
		if ((*field)->word == word)
			bits |= (*field)->mask;
	/* A raw code often carries the enable and privilege bits, which the kernel sets itself. */
	return word == 0 && bits ? bits : UINT64_MAX;
}

bool decode_same(const struct fields *fields, const uint64_t *a, const uint64_t *b)
{
	for (unsigned int word = 0; word < CONFIG_WORDS; word++)
		if (a[word] != b[word] && ((a[word] ^ b[word]) & covered_bits(fields, word)))
			return false;
	return true;
}

static bool selects_event(const struct tally_field *field)
{
	struct span name = span_of(field->name);

	return span_starts_with(name, "event") || span_starts_with(name, "umask") ||
	       span_is(name, "type") || span_is(name, "firmware");
}

/* UINT_MAX if no terms would do. */
static unsigned int terms_between(const struct fields *fields, const struct entry *entry,
				  const uint64_t *config)
{
	bool has_selector = false;
	unsigned int count = 0;

	for (const struct tally_field *const *field = fields->list; *field; field++) {
		unsigned int word = (*field)->word;
		bool differs = (entry->config[word] ^ config[word]) & (*field)->mask;

		if (differs && selects_event(*field))
			return UINT_MAX;
		has_selector |= selects_event(*field);
		count += differs;
	}
	if (decode_same(fields, entry->config, config))
		return 0;
	return has_selector ? count + 1 : UINT_MAX;
}

bool decode_nearest(const struct pmu *pmu, const struct fields *fields, const uint64_t *config,
		    struct entry *nearest)
{
	struct pmu_cursor cursor = { .layer = pmu };
	unsigned int best = UINT_MAX;
	struct entry entry;

	while (pmu_next(pmu, &cursor, &entry)) {
		unsigned int terms = terms_between(fields, &entry, config);

		if (terms == UINT_MAX || entry.refusal)
			continue;
		/* Among equals, the vendor's current name. */
		bool second_best = entry.flags & (ENTRY_ALIAS | ENTRY_DEPRECATED | ENTRY_KERNEL);
		unsigned int cost = terms * 2 + second_best;

		if (cost < best) {
			best = cost;
			*nearest = entry;
		}
	}
	return best != UINT_MAX;
}

bool decode_field_applies(const struct fields *fields, const struct tally_field *field,
			  const struct entry *entry)
{
	if (field->word != 1)
		return true;
	if (entry->config1_field && strcmp(entry->config1_field, field->name) == 0)
		return true;
	for (const struct tally_field *const *other = fields->list; *other; other++)
		if (*other != field && (*other)->word == 1 && ((*other)->mask & field->mask))
			return false;
	return true;
}

void decode_spell(const struct fields *fields, const struct entry *entry, const uint64_t *config,
		  struct text *text)
{
	uint64_t left[CONFIG_WORDS];

	for (unsigned int word = 0; word < CONFIG_WORDS; word++)
		left[word] = entry->config[word] ^ config[word];
	text_add(text, entry->name);
	for (const struct tally_field *const *next = fields->list; *next; next++) {
		const struct tally_field *field = *next;

		if (!(left[field->word] & field->mask) ||
		    !decode_field_applies(fields, field, entry))
			continue;
		text_add(text, ":");
		field_format(field, bits_extract(config[field->word], field->mask), text);
		left[field->word] &= ~field->mask;
	}
	for (unsigned int word = 1; word < CONFIG_WORDS; word++)
		if (left[word])
			text_printf(text, ":%s=0x%" PRIx64, bits_word_name(word), config[word]);
}
