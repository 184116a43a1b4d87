/* The life of the threads' records: their first call, their exit, forks, and the end of it all. */
#include <fcntl.h>
#include <sched.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include "count/set.h"
#include "region/region.h"

#define MAX_NOTES 20
#define RESERVE_SHARE 8 /* as a divisor */

/* Guards the lists, and every open and close, so that a fork never splits one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct recorder *recorders;

/* Opening and closing are cancellation points, and a thread must not end there. */
static int cancel_state;

static void take_lock(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	pthread_mutex_lock(&lock);
	cancel_state = state;
}

static void drop_lock(void)
{
	int state = cancel_state;

	pthread_mutex_unlock(&lock);
	pthread_setcancelstate(state, NULL);
}

/* Stands for an event that is not being counted, so that the hot path needs no test. */
static const struct tally_value nothing = { .status = TALLY_EXACT };
static const bool no_doubt;

void thread_note(struct region_thread *thread, const char *format, ...)
{
	char note[1024];
	va_list arguments;

	if (thread->notes.count > MAX_NOTES)
		return;
	va_start(arguments, format);
	vsnprintf(note, sizeof(note), format, arguments);
	va_end(arguments);
	for (size_t i = 0; i < thread->notes.count; i++)
		if (strcmp(thread->notes.items[i], note) == 0)
			return;
	list_push(&thread->arena, &thread->notes,
		  thread->notes.count == MAX_NOTES ? "there are more notes than are shown"
						   : arena_string(&thread->arena, span_of(note)));
}

static void give_up_event(struct region_thread *thread, size_t event, const char *cause,
			  const char *hint)
{
	struct verdict *verdict = &thread->verdicts[event];

	thread->values[event] = &nothing;
	if (verdict->cause)
		return;
	verdict->cause = arena_string(&thread->arena, span_of(cause));
	verdict->hint = hint ? arena_string(&thread->arena, span_of(hint)) : NULL;
	if (!verdict->cause)
		verdict->cause = "memory has run out";
}

/* Its descriptors are left alone, since their numbers may be the program's by now. */
void thread_give_up(struct region_thread *thread, const struct tally_error *why)
{
	for (size_t i = 0; i < thread->event_count; i++)
		give_up_event(thread, i, why->message, why->hint);
	thread->counters = NULL;
}

/* The program needs descriptors more than its regions do. */
static int check_descriptors(size_t wanted, struct tally_error *why)
{
	int lowest = open("/", O_PATH | O_CLOEXEC);
	struct rlimit limit;

	if (lowest >= 0)
		close(lowest);
	getrlimit(RLIMIT_NOFILE, &limit);
	if (lowest < 0 ||
	    (size_t)lowest + wanted <= limit.rlim_cur - limit.rlim_cur / RESERVE_SHARE)
		return 0;
	error_set(why, TALLY_ERR_UNAVAILABLE, "the last descriptors are left to the program");
	error_hint(why, "each thread needs one for each event, so raise `ulimit -n`");
	return TALLY_ERR_UNAVAILABLE;
}

static void open_counters(struct region_thread *thread)
{
	struct tally_counters_options options = { sizeof(options), thread->recorder->flags };
	struct tally_error why = TALLY_ERROR_INIT;

	thread->is_open = true;
	thread->id = gettid();
	if (!thread->event_count)
		return;
	if (check_descriptors(thread->event_count, &why) ||
	    tally_counters_open_events(thread->recorder->events, &options, &thread->counters,
				       &why) ||
	    tally_counters_start(thread->counters, &why)) {
		tally_counters_close(thread->counters);
		thread_give_up(thread, &why);
		return;
	}
	thread->has_doubt = &thread->counters->has_doubt;
	for (size_t i = 0; i < thread->event_count; i++) {
		const struct tally_value *value = tally_counters_value(thread->counters, i);

		thread->values[i] = value;
		thread->verdicts[i].narrowed = value->narrowed;
		if (value->status == TALLY_UNAVAILABLE)
			give_up_event(thread, i, value->cause, value->hint);
		else if (tally_events_get(thread->recorder->events, i)->encodings[0]->snapshot)
			give_up_event(thread, i,
				      "it is a level, and a region needs a running total", NULL);
	}
}

void thread_open(struct region_thread *thread)
{
	prctl(PR_GET_NAME, thread->name);
	/* Again if the thread is exiting, and a later destructor has regions. */
	pthread_setspecific(thread->recorder->key, thread);
	take_lock();
	open_counters(thread);
	drop_lock();
}

/* With nothing expected, the next begin takes the path that opens them again. */
static void close_counters(struct region_thread *thread)
{
	tally_counters_close(thread->counters);
	thread->counters = NULL;
	thread->has_doubt = &no_doubt;
	thread->is_open = false;
	for (size_t i = 0; i < thread->event_count; i++)
		thread->values[i] = &nothing;
	if (!thread->current->parent) {
		thread->expected = &thread->current->first_inside;
		*thread->expected = NULL;
	}
}

static void wind_up(struct region_thread *thread, const char *occasion)
{
	mark_unclosed(thread, NULL, occasion);
	take_lock();
	close_counters(thread);
	drop_lock();
}

static int pause_own(struct region_thread *thread, const char *occasion)
{
	if (atomic_exchange(&thread->is_busy, true))
		return TALLY_ERR_USAGE;
	int status = thread->is_open ? 0 : TALLY_ERR_USAGE;

	prctl(PR_GET_NAME, thread->name);
	wind_up(thread, occasion);
	thread->is_busy = false;
	return status;
}

int tallypriv_recorder_pause(struct region_thread *thread)
{
	return pause_own(thread, "when counting was stopped");
}

static void on_thread_exit(void *thread)
{
	pause_own(thread, "when its thread exited");
}

static struct region_thread *new_thread(struct recorder *recorder)
{
	size_t count = tally_events_count(recorder->events);
	struct arena arena = { 0 };
	struct region_thread *thread = arena_new(&arena, struct region_thread, 1);
	struct region *root = arena_new(&arena, struct region, 1);
	const struct tally_value **values =
		arena_new(&arena, const struct tally_value *, count + 1);
	struct verdict *verdicts = arena_new(&arena, struct verdict, count + 1);

	if (!root || !values || !verdicts ||
	    !list_push(&recorder->arena, &recorder->threads, thread)) {
		arena_free(&arena);
		return NULL;
	}
	*thread = (struct region_thread){
		.current = root,
		.expected = &root->first_inside,
		.event_count = count,
		.values = values,
		.has_doubt = &no_doubt,
		.recorder = recorder,
		.verdicts = verdicts,
		.arena = arena,
	};
	pthread_setspecific(recorder->key, thread);
	return thread;
}

struct region_thread *tallypriv_recorder_thread(struct recorder *recorder)
{
	struct region_thread *thread = pthread_getspecific(recorder->key);

	if (thread)
		return thread;
	take_lock();
	thread = recorder->is_finished ? NULL : new_thread(recorder);
	drop_lock();
	return thread;
}

static void forget_counts(struct region_thread *thread)
{
	for (size_t i = 0; i < thread->regions.count; i++) {
		struct region *region = thread->regions.items[i];

		region->calls = region->unclosed = region->ticks = region->timed_ticks = 0;
		region->has_times = region->is_inherited = false;
		memset(region->slots, 0, thread->event_count * sizeof(struct slot));
	}
	list_truncate(&thread->notes, 0);
}

/* A child has one thread and nothing counted yet, and is inside the regions that that was in. */
static void start_afresh(struct recorder *recorder)
{
	struct region_thread *own = pthread_getspecific(recorder->key);

	for (size_t i = 0; i < recorder->threads.count; i++) {
		struct region_thread *thread = recorder->threads.items[i];

		if (thread != own)
			tally_counters_close(thread->counters);
	}
	list_truncate(&recorder->threads, 0);
	if (!own || own->is_busy)
		return;
	list_push(&recorder->arena, &recorder->threads, own);
	close_counters(own);
	forget_counts(own);
	if (own->current->parent) {
		open_counters(own);
		mark_inherited(own);
	}
}

static void in_child(void)
{
	for (struct recorder *recorder = recorders; recorder; recorder = recorder->next)
		start_afresh(recorder);
	drop_lock();
}

static void watch_forks(void)
{
	pthread_atfork(take_lock, drop_lock, in_child);
}

int tallypriv_recorder_start(struct recorder *recorder)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	if (pthread_key_create(&recorder->key, on_thread_exit))
		return TALLY_ERR_MEMORY;
	pthread_once(&once, watch_forks);
	take_lock();
	recorder->next = recorders;
	recorders = recorder;
	drop_lock();
	return 0;
}

static bool has_run_a_region(const struct region_thread *thread)
{
	for (size_t i = 0; i < thread->regions.count; i++) {
		const struct region *region = thread->regions.items[i];

		if (region->calls > (region->is_inherited ? region->unclosed : 0))
			return true;
	}
	return thread->notes.count;
}

bool tallypriv_recorder_finish(struct recorder *recorder)
{
	const struct region_thread *own = pthread_getspecific(recorder->key);
	bool has_results = false;

	take_lock();
	recorder->is_finished = true;
	drop_lock();
	for (size_t i = 0; i < recorder->threads.count; i++) {
		struct region_thread *thread = recorder->threads.items[i];

		/* Our own is busy only if a signal's handler has called exit(). */
		while (atomic_exchange(&thread->is_busy, true) && thread != own)
			sched_yield();
		wind_up(thread, "when the program exited");
		has_results |= has_run_a_region(thread);
	}
	return has_results;
}
