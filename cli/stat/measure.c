#include "cli/stat/measure.h"

/* With the default events the open cannot fail, even if none of them counts. */
static int check_defaults(struct session *session, const struct tally_counters *counters)
{
	struct cli *cli = session->cli;
	const struct tally_value *value;
	const struct tally_value *fault = NULL;
	bool any_counts = false;

	for (size_t i = 0; (value = tally_counters_value(counters, i)); i++) {
		bool is_named = !session->results.figures[i].is_optional;

		if (value->status != TALLY_UNAVAILABLE)
			any_counts = true;
		else if (is_named || !fault)
			fault = value;
		if (fault == value && is_named)
			break;
	}
	if (!fault || (any_counts && !value))
		return EXIT_DONE;
	error_set(&cli->err, TALLY_ERR_UNAVAILABLE, "cannot count %s: %s",
		  value ? value->name : "anything", fault->cause);
	error_hint(&cli->err, "%s", fault->hint);
	return cli_fail(cli);
}

/*
 * For a command, the counters are opened on tally itself and stay off, since it never calls exec.
 * The command inherits them and starts them with its own, so none of tally's work is counted.
 * With --no-inherit nothing is inherited, so they are opened on its process, which is held for
 * that.
 */
static int open_counters(struct session *session, const struct tally_pass *pass,
			 struct tally_counters **counters)
{
	struct tally_counters_options options = session->settings.counting;
	struct cli *cli = session->cli;

	options.pass = pass;
	if (session->workload.held) {
		options.ids = &session->workload.held;
		options.id_count = 1;
	}
	if (tally_counters_open_events(session->results.events, &options, counters, &cli->err) != 0)
		return cli_fail(cli);
	if (session->settings.uses_defaults && !cli_flag(cli, "keep-going"))
		return check_defaults(session, *counters);
	return EXIT_DONE;
}

int measure_rehearse(struct session *session, const struct tally_pass *pass)
{
	struct tally_counters *counters = NULL;
	int status = open_counters(session, pass, &counters);

	tally_counters_close(counters);
	return status;
}

bool measure_was_cut_short(const struct session *session)
{
	const struct workload *workload = &session->workload;

	return workload->was_interrupted || workload->was_killed ||
	       (session->settings.in_passes && workload->exit_status);
}

static struct tally_measurement timed(int64_t elapsed_ns, int64_t user_ns, int64_t system_ns)
{
	return (struct tally_measurement){
		.size = sizeof(struct tally_measurement),
		.seconds = (double)elapsed_ns / 1e9,
		.user_seconds = (double)user_ns / 1e9,
		.system_seconds = (double)system_ns / 1e9,
	};
}

static int report_intervals(struct session *session, struct tally_counters *counters, int64_t start)
{
	const struct settings *settings = &session->settings;
	struct results *results = &session->results;
	int64_t length = (int64_t)settings->interval_ms * 1000000;
	bool is_over = false;

	for (uint64_t count = 1; !is_over; count++) {
		/* Ends stay on the grid, however long a report took. */
		is_over = workload_wait(&session->workload,
					start + ((clock_ns() - start) / length + 1) * length);
		int64_t time = clock_ns() - start;

		if (tally_counters_accumulate(counters, NULL, &session->cli->err) != 0)
			return cli_fail(session->cli);
		results_clear(results);
		results_take(results, counters, NULL, timed(time - results->time_ns, 0, 0), false);
		series_add(&results->elapsed_ns, (long double)(time - results->time_ns));
		results_explain(results);
		results->time_ns = time;
		output_print(session->cli, &session->output, results);
		is_over |= count == settings->interval_count ||
			   (session->output.write_error && !settings->command);
	}
	workload_end(&session->workload);
	return EXIT_DONE;
}

static int count_to_the_end(struct session *session, struct tally_counters *counters,
			    const struct tally_pass *pass, int64_t start)
{
	struct workload *workload = &session->workload;
	struct results *results = &session->results;

	workload_wait(workload, NO_DEADLINE);
	int64_t elapsed = clock_ns() - start;
	bool was_cut_short = measure_was_cut_short(session);

	if (tally_counters_stop(counters, &session->cli->err) != 0)
		return cli_fail(session->cli);
	bool times_command = session->settings.counting.flags & TALLY_COUNT_ON_EXEC;

	results_take(results, counters, pass,
		     times_command ? timed(elapsed, workload->user_ns, workload->system_ns)
				   : timed(elapsed, 0, 0),
		     was_cut_short);
	if (was_cut_short && results->elapsed_ns.count)
		return EXIT_DONE;
	series_add(&results->elapsed_ns, (long double)elapsed);
	if (times_command) {
		series_add(&results->user_ns, (long double)workload->user_ns);
		series_add(&results->system_ns, (long double)workload->system_ns);
	}
	return EXIT_DONE;
}

int measure(struct session *session, const struct tally_pass *pass)
{
	struct cli *cli = session->cli;
	struct tally_counters *counters = NULL;
	uint64_t flags = session->settings.counting.flags;
	bool must_hold = (flags & TALLY_COUNT_ON_EXEC) && !(flags & TALLY_COUNT_CHILDREN);
	int status = must_hold ? workload_hold(cli, &session->workload) : EXIT_DONE;

	if (!status)
		status = open_counters(session, pass, &counters);
	if (!status && !session->output.out)
		status = output_open(cli, &session->output);
	if (!status && tally_counters_start(counters, &cli->err) != 0)
		status = cli_fail(cli);
	int64_t start = clock_ns();

	if (!status)
		status = workload_start(cli, &session->workload);
	if (!status)
		status = session->settings.interval_ms
				 ? report_intervals(session, counters, start)
				 : count_to_the_end(session, counters, pass, start);
	tally_counters_close(counters);
	workload_dismiss(&session->workload);
	return status;
}
