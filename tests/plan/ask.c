#include "ask.h"

#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Longer than any test's work, so that no sample is taken. */
#define LONG_PERIOD 1000000000

void group_add(struct group *group, const struct tally_encoding *encoding)
{
	struct tally_error err = TALLY_ERROR_INIT;

	assert_true(group->count < MAX_GROUP);
	struct perf_event_attr *attr = &group->attrs[group->count++];

	assert_ok(tally_encoding_to_attr(encoding, attr, sizeof(*attr), &err), err);
	if (attr->precise_ip && !attr->sample_period)
		attr->sample_period = LONG_PERIOD;
}

struct group group_of_plan(const struct tally_group *planned)
{
	struct group group = { 0 };

	for (size_t i = 0; i < planned->member_count; i++)
		group_add(&group, planned->members[i]->encoding);
	return group;
}

void group_swap(struct group *group, size_t a, size_t b)
{
	struct perf_event_attr kept = group->attrs[a];

	group->attrs[a] = group->attrs[b];
	group->attrs[b] = kept;
}

void group_shuffle(struct group *group, struct rng *rng)
{
	for (size_t i = 1; i < group->count; i++)
		group_swap(group, i, rng_below(rng, i + 1));
}

/* With enable_on_exec Arm's driver counts a disabled leader in its check, as it does any other. */
static int open_member(struct perf_event_attr attr, int leader)
{
	attr.disabled = attr.enable_on_exec = leader < 0;
	attr.read_format =
		PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	return (int)syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0);
}

static struct answer count_work(int leader, void (*work)(void))
{
	struct {
		uint64_t count, enabled, running, values[MAX_GROUP];
	} reading = { 0 };
	struct answer answer;

	assert_int_equal(ioctl(leader, PERF_EVENT_IOC_ENABLE, 0), 0);
	work();
	assert_int_equal(ioctl(leader, PERF_EVENT_IOC_DISABLE, 0), 0);
	assert_true(read(leader, &reading, sizeof(reading)) > 0);
	assert_true(reading.enabled > 0);
	assert_true(reading.running == 0 || reading.running == reading.enabled);
	answer.verdict = reading.running ? TALLY_FITS : TALLY_NEVER_RUNS;
	memcpy(answer.counts, reading.values, sizeof(answer.counts));
	return answer;
}

struct answer ask_kernel(const struct group *group, void (*work)(void))
{
	struct answer answer = { TALLY_REFUSED_AT_OPEN };
	int fds[MAX_GROUP];
	size_t opened = 0;

	assert_true(group->count > 0);
	for (; opened < group->count; opened++) {
		fds[opened] = open_member(group->attrs[opened], opened ? fds[0] : -1);
		if (fds[opened] < 0)
			break;
	}
	if (opened == group->count)
		answer = count_work(fds[0], work);
	while (opened)
		close(fds[--opened]);
	return answer;
}
