#include "base/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"

static int find_rank(void)
{
	/* Slurm comes last: under mpirun within a batch job, its variable is the batch script's. */
	static const char *const variables[] = { "OMPI_COMM_WORLD_RANK", "PMIX_RANK",	 "PMI_RANK",
						 "ALPS_APP_PE",		 "SLURM_PROCID", NULL };

	for (const char *const *name = variables; *name; name++) {
		const char *text = secure_getenv(*name);
		uint64_t rank;

		if (text && number_parse_base(span_of(text), 10, &rank) && rank <= INT_MAX)
			return (int)rank;
	}
	return NO_RANK;
}

struct job job_identify(void)
{
	struct job job = { .rank = find_rank() };

	gethostname(job.host, sizeof(job.host) - 1);
	for (char *slash = job.host; (slash = strchr(slash, '/'));)
		*slash = '_';
	return job;
}

void job_write_json(const struct job *job, struct json *json)
{
	json_string(json, "host", job->host);
	if (job->rank == NO_RANK)
		json_null(json, "rank");
	else
		json_integer(json, "rank", job->rank);
}
