/* The recorder behind the public calls: set up from the environment, and written out at exit. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <tally/region.h>
#include <unistd.h>

#include "base/file.h"
#include "base/job.h"
#include "base/text.h"
#include "region/results.h"

#define SOFTWARE_EVENTS "task-clock,page-faults"
#define HARDWARE_EVENTS "cycles,instructions,ipc"

static struct recorder recorder = { .flags = TALLY_COUNT_KEEP_GOING | TALLY_COUNT_NARROW };
static struct results results = { &recorder };
static const char *folder; /* absolute, or NULL for a summary */
static atomic_bool is_started;

/* The other model would cost each call a look-up. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct region_thread *own;

/* In one write, since the ranks of a job share the stream. */
static void tell(const char *message, const char *hint)
{
	char buffer[2048];
	struct text text = TEXT_IN(buffer);

	text_printf(&text, "tally: %s%s%s", message, hint && hint[0] ? "; " : "", hint ? hint : "");
	for (char *next = buffer; *next; next++)
		if ((unsigned char)*next < ' ' || *next == 0x7f)
			*next = '?';
	fprintf(stderr, "%s\n", buffer);
}

static void note(const char *message, const char *hint)
{
	for (size_t i = 0; message && i < results.notes.count; i++)
		if (strcmp(results.notes.items[i], message) == 0)
			return;
	if (list_push(&results.arena, &results.notes, message))
		tell(message, hint);
}

static void note_uncounted(const char *name, const char *cause, const char *hint)
{
	note(arena_printf(&results.arena, "%.*s is not counted: %s", SPAN_ARGS(span_of(name)),
			  cause),
	     hint);
}

static void reject(struct span name, const struct tally_error *why)
{
	struct rejection *rejection = arena_new(&results.arena, struct rejection, 1);

	if (!rejection || !(rejection->name = arena_string(&results.arena, name)))
		return;
	rejection->why = *why;
	list_push(&results.arena, &results.rejected, rejection);
	note_uncounted(rejection->name, why->message, why->hint);
}

/* One by one, so that a bad name costs nothing else. */
static void add_events(struct tally_events *events, struct span list)
{
	struct tally_error why = TALLY_ERROR_INIT;
	size_t offset = 0;
	size_t length = 0;
	int more;

	while ((more = tally_events_split(list.start, list.length, &offset, &length, &why)) > 0) {
		struct span item = { list.start + offset, length };

		if (tally_events_add(events, arena_string(&results.arena, item), &why))
			reject(item, &why);
	}
	if (more < 0)
		reject(list, &why);
}

static void add_file(struct tally_events *events, const char *name)
{
	struct tally_error why = TALLY_ERROR_INIT;
	struct span text;
	struct span line;
	struct span list;

	if (file_read_text(&results.arena, name + 1, &text, &why)) {
		reject(span_of(name), &why);
		return;
	}
	while (span_split(&text, '\n', &line) && span_split(&line, '#', &list))
		add_events(events, span_trim(list));
}

static bool can_count(struct tally_context *context, const char *text)
{
	struct tally_counters_options options = { sizeof(options), TALLY_COUNT_NARROW };
	struct tally_counters *counters = NULL;
	bool works = tally_counters_open(context, text, &options, &counters, NULL) == 0;

	tally_counters_close(counters);
	return works;
}

static void choose_events(void)
{
	const char *given = secure_getenv("TALLY_EVENTS");
	struct tally_error why = TALLY_ERROR_INIT;
	struct tally_context *context = NULL;
	struct tally_events *events = NULL;

	if (tally_context_open(NULL, &context, &why) || tally_events_new(context, &events, &why)) {
		note_uncounted("any event", why.message, why.hint);
		tally_context_close(context);
		return;
	}
	recorder.events = events;
	if (given && given[0] == '@')
		add_file(events, given);
	else if (given && span_trim(span_of(given)).length)
		add_events(events, span_of(given));
	else
		add_events(events, span_of(can_count(context, HARDWARE_EVENTS) ? SOFTWARE_EVENTS
						   "," HARDWARE_EVENTS
									       : SOFTWARE_EVENTS));
}

static void note_folder(int number)
{
	note(arena_printf(&results.arena, "cannot write to TALLY_OUTPUT, '%.*s': %s",
			  SPAN_ARGS(span_of(folder)), strerror(number)),
	     "the results go to standard error");
}

/* Now, since the program may change its folder, and a long run is better told at its start. */
static void choose_folder(void)
{
	const char *given = secure_getenv("TALLY_OUTPUT");
	char here[PATH_MAX];

	if (!given || !given[0])
		return;
	folder = given[0] != '/' && getcwd(here, sizeof(here))
			 ? arena_printf(&results.arena, "%s/%s", here, given)
			 : arena_string(&results.arena, span_of(given));
	int failure = folder ? folder_prepare(folder) : 0;

	if (failure)
		note_folder(failure);
}

static void note_verdicts(const struct region_thread *thread)
{
	for (size_t i = 0; i < thread->event_count; i++) {
		const char *name = tally_events_get(recorder.events, i)->name;
		const struct verdict *verdict = &thread->verdicts[i];

		if (verdict->cause)
			note_uncounted(name, verdict->cause, verdict->hint);
	}
}

static void start(void)
{
	choose_events();
	choose_folder();
	if (tallypriv_recorder_start(&recorder))
		return;
	own = tallypriv_recorder_thread(&recorder);
	if (own) {
		thread_open(own);
		note_verdicts(own);
	}
	is_started = true;
}

static __attribute__((cold, noinline)) bool find_own(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int saved = errno;
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	pthread_once(&once, start);
	pthread_setcancelstate(cancel_state, NULL);
	own = is_started ? tallypriv_recorder_thread(&recorder) : NULL;
	errno = saved;
	return own;
}

int tally_region_begin(const char *name)
{
	return own || find_own() ? tallypriv_region_begin(own, name) : TALLY_ERR_UNAVAILABLE;
}

int tally_region_end(const char *name)
{
	return own || find_own() ? tallypriv_region_end(own, name) : TALLY_ERR_UNAVAILABLE;
}

static bool write_json(const void *data, FILE *out)
{
	return results_write_json(data, out);
}

static int write_file(void)
{
	struct job job = job_identify();
	char stem[sizeof(job.host) + 32];
	struct text text = TEXT_IN(stem);

	text_add(&text, job.host);
	if (job.rank != NO_RANK)
		text_printf(&text, ".rank%d", job.rank);
	text_printf(&text, ".%d", getpid());
	return tallypriv_file_publish(folder, stem, write_json, &results);
}

static void write_summary(void)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);
	bool is_whole = out && results_write_table(&results, out);

	if (out && fclose(out) == 0 && is_whole)
		fwrite(text, 1, size, stderr);
	else
		tell("memory has run out, so the regions cannot be shown", NULL);
	free(text);
}

/* A destructor runs after the program's own, and its atexit handlers, which may end regions. */
static __attribute__((destructor(101))) void finish(void)
{
	if (!is_started || !tallypriv_recorder_finish(&recorder))
		return;
	for (size_t i = 0; i < recorder.threads.count; i++) {
		const struct region_thread *thread = recorder.threads.items[i];

		note_verdicts(thread);
		for (size_t j = 0; j < thread->notes.count; j++)
			note(thread->notes.items[j], NULL);
	}
	int failure = folder ? write_file() : 0;

	if (failure)
		note_folder(failure);
	if (failure || !folder)
		write_summary();
}
