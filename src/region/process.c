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

static struct recorder recorder = { .flags = TALLY_COUNT_KEEP_GOING | TALLY_COUNT_NARROW };
static struct results results = { &recorder };
static const char *folder; /* absolute, or NULL for a summary */
static atomic_bool is_started;

/* The other model would cost each call a look-up. */
static _Thread_local __attribute__((tls_model("initial-exec"))) struct region_thread *own;

static void note_folder(int number)
{
	region_note(&results,
		    arena_printf(&results.arena, "cannot write to TALLY_OUTPUT, '%.*s': %s",
				 SPAN_ARGS(span_of(folder)), strerror(number)),
		    "the results go to standard error");
}

/* Now, since the program may change its folder, and a long run is better told at its start. */
static void choose_folder(void)
{
	const char *given = secure_getenv("TALLY_OUTPUT");

	if (!given || !given[0])
		return;
	folder = path_absolute(&results.arena, given);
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
			region_note_uncounted(&results, name, verdict->cause, verdict->hint);
	}
}

static void start(void)
{
	recorder.events = region_choose_events(&results);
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
		region_tell("memory has run out, so the regions cannot be shown", NULL);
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
			region_note(&results, thread->notes.items[j], NULL);
	}
	int failure = folder ? write_file() : 0;

	if (failure)
		note_folder(failure);
	if (failure || !folder)
		write_summary();
}
