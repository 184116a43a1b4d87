#include "count/open.h"

#include <errno.h>

#include "count/refusal.h"
#include "host/sysfs.h"

/* Only software events come near it. The kernel's own limit is 1022, and its work is quadratic. */
#define MAX_GROUP 128

/* Neighbours in the request that are meant to be one group, at each of their places. */
struct batch {
	const struct member *members;
	size_t count;
	struct list places;
};

struct opener {
	struct tally_counters *counters;
	const struct count_request *request;
	struct tally_error *err;
	struct examiner examiner;
	size_t descriptors_needed;

	/* The group that is being built: */
	const struct batch *batch;
	struct place *place;
	bool is_first_place;
	bool is_enabled;
	size_t count;
	int fds[MAX_GROUP];
	const struct member *members[MAX_GROUP];
};

static bool has_flag(const struct opener *opener, uint64_t flag)
{
	return opener->request->options.flags & flag;
}

static struct sum *sum_of(const struct opener *opener, const struct member *member)
{
	struct tally_counters *counters = opener->counters;

	return member->value == NO_VALUE ? &counters->discarded : &counters->sums[member->value];
}

static const char *name_of(const struct opener *opener, const struct member *member)
{
	return member->value == NO_VALUE ? member->encoding->view.canonical
					 : sum_of(opener, member)->view.name;
}

static bool waits_for_exec(const struct opener *opener)
{
	return has_flag(opener, TALLY_COUNT_ON_EXEC) && opener->place->cpu < 0;
}

/*
 * Arm's driver leaves a disabled leader out when it checks that a group fits, and so accepts one
 * that can never run. Such a leader is therefore enabled until its group is complete.
 */
static bool must_lead_enabled(const struct opener *opener, const struct member *member)
{
	return member->encoding->pmu->kind == TALLY_PMU_CORE && opener->batch->count > 1 &&
	       !waits_for_exec(opener) && !opener->request->options.on_overflow;
}

static void fill_attr(const struct opener *opener, const struct member *member, bool leads,
		      union attr *attr)
{
	const struct tally_counters_options *options = &opener->request->options;
	struct perf_event_attr *fields = &attr->fields;

	tally_encoding_to_attr(&member->encoding->view, fields, sizeof(*attr), NULL);
	fields->read_format = READ_FORMAT;
	fields->disabled = leads && !must_lead_enabled(opener, member);
	fields->enable_on_exec = leads && waits_for_exec(opener);
	if (!leads)
		fields->pinned = fields->exclusive = 0;
	if (!options->on_overflow) {
		fields->sample_period = 0;
		fields->freq = 0;
	}
	if (place_is_thread(opener->place)) {
		bool children = has_flag(opener, TALLY_COUNT_CHILDREN);

		fields->inherit = children || options->target == TALLY_TARGET_PROCESS;
		fields->inherit_thread = fields->inherit && !children;
	}
	if (sum_of(opener, member)->is_narrowed)
		fields->exclude_kernel = fields->exclude_hv = 1;
	if (mapped_is_possible(opener->request, member->encoding))
		mapped_ask_for_access(member->encoding, attr);
}

static int open_as_is(const struct opener *opener, const struct member *member, int leader)
{
	const struct place *place = opener->place;
	unsigned long flags = place->is_cgroup ? PERF_FLAG_PID_CGROUP : 0;
	union attr attr;

	fill_attr(opener, member, leader < 0, &attr);
	int fd = opener->request->kernel->open(&attr, place->pid, place->cpu, leader, flags);

	if (fd != -EOPNOTSUPP || attr.fields.exclude_guest || attr.fields.exclude_host)
		return fd;
	/* Apple's cores cannot count guests and insist on being told, while others refuse the bit.
	 */
	attr.fields.exclude_guest = 1;
	fd = opener->request->kernel->open(&attr, place->pid, place->cpu, leader, flags);
	return fd == -EINVAL && leader < 0 ? -EOPNOTSUPP : fd;
}

/* Returns a descriptor or -errno. */
static int open_member(const struct opener *opener, const struct member *member, int leader)
{
	struct sum *sum = sum_of(opener, member);
	int fd = open_as_is(opener, member, leader);

	if (fd != -EACCES || !has_flag(opener, TALLY_COUNT_NARROW) || sum->is_open ||
	    member->encoding->view.levels_given || opener->place->cpu >= 0 ||
	    happens_only_in_kernel(member->encoding))
		return fd;
	sum->is_narrowed = true;
	fd = open_as_is(opener, member, leader);
	sum->is_narrowed = fd >= 0;
	sum->view.narrowed = fd >= 0 && !is_clock(member->encoding);
	/* A PMU that cannot tell the levels apart says EINVAL, but what is lacking is privilege. */
	return fd == -EINVAL && leader < 0 ? -EACCES : fd;
}

static void drop_from(struct opener *opener, size_t first)
{
	while (opener->count > first)
		opener->request->kernel->close(opener->fds[--opener->count]);
}

static void link_group(struct tally_counters *counters, struct group *group)
{
	group->previous = counters->last;
	*(counters->last ? &counters->last->next : &counters->first) = group;
	counters->last = group;
}

static int settle(struct opener *opener, struct group *group)
{
	long status = opener->request->kernel->control(group->fd, PERF_EVENT_IOC_DISABLE);

	if (!status)
		status = group_fetch(opener->counters, group);
	if (status) {
		error_set(opener->err, TALLY_ERR_SYSTEM, "cannot stop a new group of counters");
		error_errno(opener->err, (int)-status);
		return TALLY_ERR_SYSTEM;
	}
	group_rebase(group);
	return 0;
}

/* The encoding of a leader that the planner added dies with the plan. */
static bool adopt_helpers(struct tally_counters *counters, struct group *group)
{
	for (size_t i = 0; i < group->count; i++) {
		if (group->counters[i].value != &counters->discarded.view)
			continue;
		struct encoding *copy = arena_new(&counters->arena, struct encoding, 1);

		if (!copy)
			return false;
		*copy = *group->counters[i].encoding;
		group->counters[i].encoding = copy;
	}
	return true;
}

/* Hands the group that was being built to the set. */
static int finish_group(struct opener *opener)
{
	struct arena *arena = &opener->counters->arena;
	size_t count = opener->count;

	if (!count)
		return 0;
	struct group *group = arena_new(arena, struct group, 1);
	struct counter *counters = arena_new(arena, struct counter, count);
	struct reading *reading = arena_array(arena, 1, reading_size(count));

	if (!group || !counters || !reading)
		return fail_memory(opener->err);
	*group = (struct group){
		.fd = opener->fds[0],
		.waits_for_exec = waits_for_exec(opener),
		.count = count,
		.counters = counters,
		.now = reading,
		.place = opener->place,
	};
	for (size_t i = 0; i < count; i++)
		counters[i] = (struct counter){
			.value = &sum_of(opener, opener->members[i])->view,
			.encoding = opener->members[i]->encoding,
			.group = group,
			.fd = opener->fds[i],
		};
	link_group(opener->counters, group);
	opener->count = 0;
	if (!adopt_helpers(opener->counters, group))
		return fail_memory(opener->err);
	int status = opener->is_enabled ? settle(opener, group) : 0;

	if (!status && mapped_is_possible(opener->request, counters[0].encoding))
		mapped_attach(opener->request->kernel, group);
	return status;
}

/* Gives up on a member's event: for the whole open, or with keep-going for its value alone. */
static int give_up(struct opener *opener, const struct member *member,
		   const struct tally_error *why)
{
	struct tally_value *value = &sum_of(opener, member)->view;
	struct arena *arena = &opener->counters->arena;

	if (why->code == TALLY_ERR_MEMORY)
		return fail_memory(opener->err);
	if (!has_flag(opener, TALLY_COUNT_KEEP_GOING) || why->system_error == ESRCH) {
		error_set(opener->err, why->code, "cannot count %.*s: %s",
			  SPAN_ARGS(span_of(name_of(opener, member))), why->message);
		error_hint(opener->err, "%s", why->hint);
		if (opener->err && opener->err->size >= sizeof(*why))
			opener->err->system_error = why->system_error;
		return why->code;
	}
	if (member->value == NO_VALUE)
		return 0;
	value->status = TALLY_UNAVAILABLE;
	value->cause = arena_string(arena, span_of(why->message));
	value->hint = arena_string(arena, span_of(why->hint));
	return value->cause && value->hint ? 0 : fail_memory(opener->err);
}

static int handle_refusal(struct opener *opener, const struct member *member, int number)
{
	struct tally_error why = TALLY_ERROR_INIT;

	/* Going on would leave the program no descriptor for its own work. */
	if (number == EMFILE || number == ENFILE)
		return refusal_of_descriptors(opener->descriptors_needed, number, opener->err);
	if (number == ESRCH && opener->request->options.target == TALLY_TARGET_PROCESS) {
		opener->place->has_ended = true;
		return 0;
	}
	refusal_explain(&opener->examiner, member->encoding, opener->place, number, &why);
	return give_up(opener, member, &why);
}

int set_warn(struct tally_counters *counters, const struct tally_error *warning,
	     struct tally_error *err)
{
	struct tally_error *copy = arena_new(&counters->arena, struct tally_error, 1);

	if (!list_push(&counters->arena, &counters->warnings, copy))
		return fail_memory(err);
	*copy = *warning;
	return 0;
}

/* `*next` opens alone but not in this group. Moves it back to the start of its bond. */
static int split_group(struct opener *opener, const struct member **next)
{
	const struct member *member = *next;
	struct tally_error why = TALLY_ERROR_INIT;
	size_t kept = opener->count;

	while (kept && member->bond && opener->members[kept - 1]->bond == member->bond)
		kept--;
	if (!kept || has_flag(opener, TALLY_COUNT_TOGETHER)) {
		error_set(&why, TALLY_ERR_CONFLICT,
			  "the kernel has no room for it in one group with the %zu before it",
			  opener->count);
		error_hint(&why, "count fewer events together; `tally doctor` shows how many fit");
		++*next;
		return give_up(opener, member, &why);
	}
	if (kept < opener->count)
		*next = opener->members[kept];
	drop_from(opener, kept);
	error_set(&why, TALLY_ERR_CONFLICT,
		  "the kernel refused %.*s in its planned group, so the group was split and its "
		  "halves take turns",
		  SPAN_ARGS(span_of(name_of(opener, member))));
	error_hint(&why, "`tally doctor` shows how many counters are really free");
	int status = opener->is_first_place ? set_warn(opener->counters, &why, opener->err) : 0;

	return status ? status : finish_group(opener);
}

/* Deals with `*next`, and moves it to the member whose turn comes then. */
static int open_next(struct opener *opener, const struct member **next)
{
	const struct member *member = *next;
	int fd = open_member(opener, member, opener->count ? opener->fds[0] : -1);

	if (opener->count && (fd == -EINVAL || fd == -ENOSPC || fd == -ENODEV)) {
		fd = open_member(opener, member, -1);
		if (fd >= 0) {
			opener->request->kernel->close(fd);
			return split_group(opener, next);
		}
	}
	++*next;
	if (fd < 0)
		return handle_refusal(opener, member, -fd);
	if (!opener->count)
		opener->is_enabled = must_lead_enabled(opener, member);
	sum_of(opener, member)->is_open = true;
	opener->fds[opener->count] = fd;
	opener->members[opener->count++] = member;
	return opener->count == MAX_GROUP ? finish_group(opener) : 0;
}

static int open_batch_at(struct opener *opener, const struct batch *batch, size_t place)
{
	const struct member *next = batch->members;
	int status = 0;

	opener->batch = batch;
	opener->place = batch->places.items[place];
	opener->is_first_place = place == 0;
	while (!status && !opener->place->has_ended && next < batch->members + batch->count) {
		if (sum_of(opener, next)->view.status == TALLY_UNAVAILABLE ||
		    (next->encoding->view.per_package &&
		     places_repeat_package(opener->request->host, &batch->places, place)))
			next++;
		else
			status = open_next(opener, &next);
	}
	if (!status)
		status = finish_group(opener);
	drop_from(opener, 0);
	return status;
}

static int warn_of_idle_modifiers(struct opener *opener, const struct member *member)
{
	struct tally_error why = TALLY_ERROR_INIT;
	const char *ignored = ignored_modifiers(member->encoding);

	if (!ignored)
		return 0;
	error_set(&why, TALLY_ERR_UNAVAILABLE,
		  "the count of %.*s covers %s, whatever its modifiers",
		  SPAN_ARGS(span_of(name_of(opener, member))), ignored);
	return set_warn(opener->counters, &why, opener->err);
}

/* Refuses what is known not to work before the kernel is asked. */
static int screen(struct opener *opener, const struct member *member)
{
	const struct tally_encoding *view = &member->encoding->view;
	struct tally_error why = TALLY_ERROR_INIT;

	if (member->refusal)
		return give_up(opener, member, member->refusal);
	if (view->type == TALLY_TYPE_UNKNOWN || view->obstacle) {
		if (examiner_prepare(&opener->examiner, opener->err))
			return TALLY_ERR_MEMORY;
		if (view->obstacle)
			error_set(&why, TALLY_ERR_UNAVAILABLE, "%s", view->obstacle);
		else
			error_set(&why, TALLY_ERR_UNAVAILABLE, "the running kernel has no PMU %s",
				  view->pmu);
		error_hint(&why, view->obstacle
					 ? "choose another event, or use a newer kernel"
					 : "load its driver if there is one; virtual machines have "
					   "no uncore PMUs");
		if (member->encoding->pmu->kind == TALLY_PMU_CORE)
			examine_core_pmu(&opener->examiner, &why);
	} else if (view->exclude_kernel && happens_only_in_kernel(member->encoding) &&
		   !has_flag(opener, TALLY_COUNT_ALLOW_ZERO)) {
		error_set(&why, TALLY_ERR_UNAVAILABLE,
			  "it happens only in the kernel, so at user level it would always be 0");
		error_hint(&why, "leave out :u");
	}
	return why.code ? give_up(opener, member, &why) : warn_of_idle_modifiers(opener, member);
}

static int find_batches(struct opener *opener, struct places *places, struct list *batches)
{
	const struct count_request *request = opener->request;
	struct batch *batch = NULL;
	int status = 0;

	for (size_t i = 0; !status && i < request->member_count; i++) {
		const struct member *member = &request->members[i];

		if (!batch || member->leads) {
			batch = arena_new(places->arena, struct batch, 1);
			if (!list_push(places->arena, batches, batch))
				return fail_memory(opener->err);
			batch->members = member;
			status = places_for(places, member->encoding, &batch->places, opener->err);
		}
		batch->count++;
		opener->descriptors_needed += batch->places.count;
		if (!status)
			status = screen(opener, member);
	}
	return status;
}

static int refuse_the_placeless(struct opener *opener)
{
	const struct count_request *request = opener->request;
	struct tally_error why = TALLY_ERROR_INIT;
	int status = 0;

	for (size_t i = 0; !status && i < request->member_count; i++) {
		const struct member *member = &request->members[i];
		const struct sum *sum = sum_of(opener, member);

		if (member->value == NO_VALUE || sum->is_open ||
		    sum->view.status == TALLY_UNAVAILABLE)
			continue;
		if (request->options.target == TALLY_TARGET_PROCESS) {
			error_set(&why, TALLY_ERR_UNAVAILABLE, "the process has ended");
			why.system_error = ESRCH;
		} else {
			error_set(&why, TALLY_ERR_UNAVAILABLE,
				  "the PMU %s covers none of the chosen CPUs",
				  member->encoding->view.pmu);
			error_hint(&why, "its CPUs are listed in " SYSFS_DEVICES "/%s",
				   member->encoding->view.pmu);
		}
		status = give_up(opener, member, &why);
	}
	return status;
}

int open_groups(struct tally_counters *counters, struct places *places, struct tally_error *err)
{
	const struct count_request *request = places->request;
	struct opener opener = { counters, request, err, { request->kernel, request->host } };
	struct list batches = { 0 };
	int status = find_batches(&opener, places, &batches);

	for (size_t i = 0; !status && i < batches.count; i++) {
		const struct batch *batch = batches.items[i];

		for (size_t place = 0; !status && place < batch->places.count; place++)
			status = open_batch_at(&opener, batch, place);
	}
	return status ? status : refuse_the_placeless(&opener);
}
