#include "catalog/pmu.h"

#include "catalog/name.h"

static const struct image_table *table_record(const struct pmu *pmu)
{
	return image_record(pmu->image, SECTION_TABLES, pmu->record->table);
}

static const struct image_layout *layout_record(const struct pmu *pmu)
{
	return image_record(pmu->image, SECTION_LAYOUTS, pmu->record->layout);
}

void pmu_bind(struct pmu *pmu, const struct image *image, const struct image_cpu *cpu,
	      const struct image_pmu *record)
{
	*pmu = (struct pmu){
		.name = image_text(image, record->name),
		.design = image_text(image, record->design),
		.cpu = image_text(image, cpu->name),
		.kind = record->kind <= TALLY_PMU_KERNEL ? record->kind : TALLY_PMU_UNCORE,
		.type = record->type < 0 ? TALLY_TYPE_UNKNOWN : record->type,
		.image = image,
		.record = record,
		.table.image = image,
	};
	pmu->dropped_bits = layout_record(pmu)->dropped;
	pmu->table.events = image_clamp(image, SECTION_EVENTS, table_record(pmu)->events);
	pmu->table.slots = image_clamp(image, SECTION_SLOTS, table_record(pmu)->slots);
}

/* `index` lies in a range that was clamped. */
static const void *record_at(const struct table *table, enum section_kind kind, uint32_t index)
{
	const struct section *section = &table->image->sections[kind];

	return section->records + (size_t)index * section->record_size;
}

static const struct image_event *event_at(const struct table *table, uint32_t position)
{
	return record_at(table, SECTION_EVENTS, table->events.first + position);
}

bool pmu_is_intact(const struct pmu *pmu)
{
	const struct table *table = &pmu->table;
	size_t size =
		(size_t)table->events.count * pmu->image->sections[SECTION_EVENTS].record_size;

	return size == 0 || checksum_of(event_at(table, 0), size) == table_record(pmu)->checksum;
}

static bool has_name(const struct image *image, image_string offset, struct span name)
{
	const struct section *strings = &image->sections[SECTION_STRINGS];

	return (size_t)offset + name.length < strings->count &&
	       strings->records[offset + name.length] == '\0' &&
	       name_equal(strings->records + offset, name.start, name.length);
}

static const struct image_event *table_find(const struct table *table, struct span name,
					    uint32_t hash)
{
	uint32_t last = table->slots.count - 1;

	for (uint32_t probe = 0; probe < table->slots.count; probe++) {
		uint32_t index = table->slots.first + ((hash + probe) & last);
		image_slot slot = *(const image_slot *)record_at(table, SECTION_SLOTS, index);
		uint32_t position = (slot & last) - 1;

		if (position >= table->events.count)
			break;
		if ((image_slot)((slot ^ hash) & ~last) == 0 &&
		    has_name(table->image, event_at(table, position)->name, name))
			return event_at(table, position);
	}
	return NULL;
}

static const char *text_or_null(const struct image *image, image_string offset)
{
	return offset ? image_text(image, offset) : NULL;
}

static void read_entry(const struct pmu *pmu, const struct image_event *event, struct entry *entry)
{
	const struct image *image = pmu->image;
	struct tally_field field;

	*entry = (struct entry){
		.name = image_text(image, event->name),
		.description = image_text(image, event->description),
		.config = { event->config, event->config1 },
		.counters = event->counters,
		.flags = event->flags,
		.scale = 1,
		.unit = "",
	};
	if (event->config1_field && pmu_field(pmu, event->config1_field - 1U, &field))
		entry->config1_field = field.name;
	if (!event->extra)
		return;
	const struct image_extra *extra = image_record(image, SECTION_EXTRAS, event->extra - 1U);

	entry->config[2] = extra->config2;
	entry->scale = extra->scale > 0 ? extra->scale : 1;
	entry->unit = image_text(image, extra->unit);
	entry->refusal = text_or_null(image, extra->refusal);
	entry->obstacle = text_or_null(image, extra->obstacle);
}

bool pmu_find(const struct pmu *pmu, struct span name, uint32_t hash, struct entry *entry)
{
	for (; pmu; pmu = pmu->beneath) {
		const struct image_event *event = table_find(&pmu->table, name, hash);

		if (event) {
			read_entry(pmu, event, entry);
			return true;
		}
	}
	return false;
}

bool pmu_find_plain(const struct pmu *pmu, struct span name, uint64_t config[2])
{
	const struct image_event *event = table_find(&pmu->table, name, name_hash(name));

	if (!event || event->extra || event->flags & ENTRY_KERNEL ||
	    event->config & pmu->dropped_bits)
		return false;
	config[0] = event->config;
	config[1] = event->config1;
	return true;
}

static bool is_hidden(const struct pmu *top, const struct pmu *layer, const char *name)
{
	for (; top != layer; top = top->beneath)
		if (table_find(&top->table, span_of(name), name_hash(span_of(name))))
			return true;
	return false;
}

bool pmu_next(const struct pmu *pmu, struct pmu_cursor *cursor, struct entry *entry)
{
	for (; cursor->layer; *cursor = (struct pmu_cursor){ cursor->layer->beneath, 0 }) {
		const struct pmu *layer = cursor->layer;

		while (cursor->position < layer->table.events.count) {
			read_entry(layer, event_at(&layer->table, cursor->position++), entry);
			if (!is_hidden(pmu, layer, entry->name))
				return true;
		}
	}
	return false;
}

bool pmu_field(const struct pmu *pmu, uint32_t position, struct tally_field *field)
{
	if (!pmu->record)
		return false;
	struct image_range range =
		image_clamp(pmu->image, SECTION_FIELDS, layout_record(pmu)->fields);

	if (position >= range.count)
		return false;
	const struct image_field *record =
		image_record(pmu->image, SECTION_FIELDS, range.first + position);

	*field = (struct tally_field){
		.name = image_text(pmu->image, record->name),
		.description = image_text(pmu->image, record->description),
		.word = record->word % CONFIG_WORDS,
		.mask = record->mask,
	};
	return true;
}
