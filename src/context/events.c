#include "context/events.h"

#include <stdlib.h>

#include "context/context.h"
#include "event/canonical.h"

#define MAX_EVENTS 100000

int tally_events_new(struct tally_context *context, struct tally_events **events,
		     struct tally_error *err)
{
	if (!context || !events)
		return fail_null(err);
	*events = calloc(1, sizeof(**events));
	if (!*events)
		return fail_memory(err);
	(*events)->context = context;
	return 0;
}

void tally_events_free(struct tally_events *events)
{
	if (!events)
		return;
	arena_free(&events->arena);
	free(events);
}

size_t tally_events_count(const struct tally_events *events)
{
	return events ? events->events.count : 0;
}

const struct tally_event *tally_events_get(const struct tally_events *events, size_t index)
{
	return index < tally_events_count(events) ? events->events.items[index] : NULL;
}

static bool same_event(const struct event *a, const struct event *b)
{
	if (a->view.encoding_count != b->view.encoding_count ||
	    strcmp(a->label ? a->label : "", b->label ? b->label : "") != 0)
		return false;
	for (size_t i = 0; i < a->view.encoding_count; i++) {
		const struct tally_encoding *ours = a->view.encodings[i];
		const struct tally_encoding *theirs = b->view.encodings[i];

		/* The same counter read in another unit is another value. */
		if (!encoding_equal(ours, theirs) || ours->scale != theirs->scale)
			return false;
	}
	return true;
}

/* The slot that holds the event's twin, or the empty one where it would go. */
static const struct event **index_slot(const struct tally_events *events, const struct event *event)
{
	const struct tally_encoding *first = event->view.encodings[0];
	uint64_t hash = image_checksum(first->config, sizeof(first->config)) + first->period +
			first->frequency + image_checksum(first->pmu, strlen(first->pmu));

	if (event->label)
		hash += image_checksum(event->label, strlen(event->label));
	hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 32;
	for (;; hash++) {
		const struct event **slot = &events->index[hash & (events->index_size - 1)];

		if (!*slot || same_event(*slot, event))
			return slot;
	}
}

/* Indexes the first `count` events afresh, with room for twice the whole list. */
static bool rebuild_index(struct tally_events *events, size_t count)
{
	size_t size = 16;

	while (size < 4 * events->events.count)
		size *= 2;
	const struct event **index = arena_new(&events->arena, const struct event *, size);

	if (!index)
		return false;
	events->index = index;
	events->index_size = size;
	for (size_t i = 0; i < count; i++) {
		const struct event *event = events->events.items[i];

		if (!event->view.group)
			*index_slot(events, event) = event;
	}
	return true;
}

/* Keeps events[first...], but for those that the list already has. This cannot fail halfway. */
static bool merge_twins(struct tally_events *events, size_t first)
{
	struct list *list = &events->events;
	size_t kept = first;

	if (events->index_size < 2 * list->count + 1 && !rebuild_index(events, first))
		return false;
	for (size_t i = first; i < list->count; i++) {
		struct event *event = list->items[i];
		const struct event **slot = event->view.group ? NULL : index_slot(events, event);

		if (slot && *slot)
			continue;
		if (slot)
			*slot = event;
		list->items[kept++] = event;
	}
	list_truncate(list, kept);
	return true;
}

struct collector {
	struct request request; /* first, so that the two pointers convert */
	struct arena *arena;
	struct list encodings;
};

static int collect(struct request *request, const struct encoding *encoding)
{
	struct collector *collector = (struct collector *)request;
	struct encoding *copy = arena_new(collector->arena, struct encoding, 1);

	if (!list_push(collector->arena, &collector->encodings, copy))
		return fail_memory(request->source.err);
	*copy = *encoding;
	if (copy->instance)
		copy->view.pmu = arena_printf(collector->arena, "%s_%d", copy->pmu->name,
					      copy->instance - 1);
	return copy->view.pmu ? 0 : fail_memory(request->source.err);
}

static int write_canonical(struct collector *collector, void *const *encodings, size_t count,
			   const char *label, const char **result)
{
	const struct request *request = &collector->request;
	char buffer[CANONICAL_SIZE];
	struct text text = TEXT_IN(buffer);
	int status = canonical_format(request->scope, (const struct encoding *const *)encodings,
				      count, count < collector->encodings.count, label, &text,
				      request->source.err);

	if (status)
		return status;
	*result = arena_string(collector->arena, text_span(&text));
	return *result ? 0 : fail_memory(request->source.err);
}

static int finish_event(struct collector *collector, struct event *event)
{
	const struct request *request = &collector->request;
	void **encodings = collector->encodings.items;
	size_t count = collector->encodings.count;

	event->view.name = arena_string(collector->arena,
					request->label.start ? request->label : request->text);
	if (!event->view.name)
		return fail_memory(request->source.err);
	event->label = request->label.start ? event->view.name : NULL;
	event->view.encoding_count = count;
	event->view.encodings = list_items(&collector->encodings);
	int status =
		write_canonical(collector, encodings, count, event->label, &event->view.canonical);

	for (size_t i = 0; !status && i < count; i++) {
		struct encoding *encoding = encodings[i];

		if (count == 1 && !event->label)
			encoding->view.canonical = event->view.canonical;
		else
			status = write_canonical(collector, &encodings[i], 1, NULL,
						 &encoding->view.canonical);
	}
	return status;
}

static int add_event(struct tally_events *events, struct source source, struct span text,
		     size_t group, struct modifiers modifiers)
{
	struct collector collector = {
		.request = { &events->context->scope, source, modifiers, collect },
		.arena = &events->arena,
	};

	if (events->events.count == MAX_EVENTS)
		return fail_at(source, text, TALLY_ERR_USAGE, "split the list",
			       "a list holds at most %d events", MAX_EVENTS);
	int status = event_parse(&collector.request, text);

	if (status)
		return status;
	struct event *event = arena_new(&events->arena, struct event, 1);

	if (!list_push(&events->arena, &events->events, event))
		return fail_memory(source.err);
	event->view.group = group;
	return finish_event(&collector, event);
}

static int add_group(struct tally_events *events, struct source source, struct span item)
{
	struct modifiers modifiers = { 0 };
	size_t first = events->events.count;
	size_t group = ++events->group_count;
	struct span members;
	struct span member;
	int status = syntax_group(source, item, &members, &modifiers);

	while (!status && (status = syntax_next_item(source, &members, &member)) > 0) {
		status = add_event(events, source, member, group, modifiers);
		modifiers = modifiers_for_followers(modifiers);
	}
	if (!status && events->events.count == first)
		return fail_at(source, item, TALLY_ERR_USAGE, "write a group as {a,b}",
			       "this group is empty");
	return status;
}

static int add_items(struct tally_events *events, const char *text, struct tally_error *err)
{
	struct source source = { text, err };
	struct span list = span_of(text);
	size_t first = events->events.count;
	struct span item;
	int status = context_scope(events->context, err);

	while (!status && (status = syntax_next_item(source, &list, &item)) > 0)
		status = item.start[0] == '{'
				 ? add_group(events, source, item)
				 : add_event(events, source, item, 0, (struct modifiers){ 0 });
	if (!status && events->events.count == first)
		return syntax_fail_empty(source);
	return status;
}

int tally_events_add(struct tally_events *events, const char *text, struct tally_error *err)
{
	if (!events || !text)
		return fail_null(err);
	size_t first = events->events.count;
	size_t groups = events->group_count;
	int status = add_items(events, text, err);

	if (!status && !merge_twins(events, first))
		status = fail_memory(err);
	if (status) {
		list_truncate(&events->events, first);
		events->group_count = groups;
	}
	return status;
}
