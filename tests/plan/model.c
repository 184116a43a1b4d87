#include "model.h"

#define PMUS 2
#define REGISTERS 8
#define GENERAL UINT64_C(0xffffffff)

struct trial {
	const struct pool *pool;
	struct kind kinds[MAX_SET + 2];
	size_t count;
	int most_general;
	bool is_held[REGISTERS];
	uint64_t values[REGISTERS];
	/* Sets of counters from which the rest is known to fail, while no register is held. */
	uint64_t dead_ends[4096];
};

static bool place(struct trial *trial, size_t index, uint64_t taken, int holds);

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the set is long. */
static bool try_option(struct trial *trial, size_t index, const struct option *option,
		       uint64_t taken, int holds)
{
	uint64_t free = (trial->pool->counters | ~(METRIC(0) - 1)) & ~taken;
	bool was_held = trial->is_held[option->shared];
	bool fits = false;

	if (option->shared && was_held && trial->values[option->shared] != option->value)
		return false;
	trial->is_held[option->shared] = true;
	trial->values[option->shared] = option->value;
	for (uint64_t left = option->counters; left && !fits; left &= left - 1) {
		uint64_t first = left & -left;
		uint64_t wanted = option->is_pair ? first | first << 1 : first;

		if (!(wanted & ~free))
			fits = place(trial, index + 1, taken | wanted,
				     holds + (option->shared != 0));
	}
	trial->is_held[option->shared] = was_held;
	return fits;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the set is long. */
static bool place(struct trial *trial, size_t index, uint64_t taken, int holds)
{
	uint64_t key = taken | (uint64_t)(index + 1) << 59;
	uint64_t *dead_end = &trial->dead_ends[key * UINT64_C(0x9e3779b97f4a7c15) >> 52];

	if (__builtin_popcountll(taken & GENERAL) > trial->most_general || *dead_end == key)
		return false;
	if (index == trial->count)
		return true;
	for (size_t i = 0; i < 2; i++)
		if (try_option(trial, index, &trial->kinds[index].options[i], taken, holds))
			return true;
	if (!holds)
		*dead_end = key;
	return false;
}

static bool pmu_fits(const struct pool *pool, const struct kind *const *set, unsigned int members,
		     int pmu, bool heeds_partners)
{
	static struct trial trial;
	unsigned int traits = 0;

	trial = (struct trial){ pool };
	/* Those with no register go first, which lets dead ends be remembered. */
	for (int shares = 0; shares < 2; shares++)
		for (size_t i = 0; members >> i; i++)
			if (members >> i & 1 && set[i]->pmu == pmu &&
			    !!set[i]->options[0].shared == shares)
				trial.kinds[trial.count++] = *set[i];
	for (size_t i = 0; i < trial.count; i++)
		traits |= trial.kinds[i].traits;
	if (heeds_partners && traits & NEEDS_PARTNER && !(traits & IS_PARTNER))
		return false;
	if (traits & NEEDS_SLOTS && !(traits & IS_SLOTS))
		trial.kinds[trial.count++] = (struct kind){ "", { { FIXED(3) } } };
	if (pool->watchdog)
		trial.kinds[trial.count++] = (struct kind){ "", { { pool->watchdog } } };
	trial.most_general = traits & HALVES ? 2 : 64;
	return place(&trial, 0, 0, 0);
}

bool model_fits(const struct pool *pool, const struct kind *const *set, unsigned int members,
		bool heeds_partners)
{
	for (int pmu = 0; pmu < PMUS; pmu++)
		if (!pmu_fits(pool, set, members, pmu, heeds_partners))
			return false;
	return true;
}

size_t model_passes(const struct pool *pool, const struct kind *const *set, size_t count)
{
	static size_t fewest[1 << MAX_SET];
	static bool fits[1 << MAX_SET];
	unsigned int all = (1U << count) - 1;

	for (unsigned int members = 1; members <= all; members++) {
		fits[members] = model_fits(pool, set, members, true);
		fewest[members] = NO_PLAN;
		for (unsigned int pass = members; pass; pass = (pass - 1) & members)
			if (fits[pass] && fewest[members ^ pass] < fewest[members] - 1)
				fewest[members] = fewest[members ^ pass] + 1;
	}
	return fewest[all];
}
