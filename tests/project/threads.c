/* The promise in tally.h that threads may share a context, which fills its caches on first use. */
#include <linux/perf_event.h>
#include <pthread.h>

#include <tally/tally.h>

#include "support/test.h"

#define THREADS 8

struct shared {
	struct tally_context *context;
	pthread_barrier_t start;
};

static bool encodes(struct tally_context *context, const char *text, uint64_t config)
{
	struct perf_event_attr attr;

	return tally_encode(context, text, &attr, sizeof(attr), NULL) == 0 && attr.config == config;
}

/* Returns its argument if all went well, since cmocka's assertions are for one thread. */
static void *use_context(void *argument)
{
	unsigned int parts = TALLY_LIST_PMUS | TALLY_LIST_EVENTS;
	const struct tally_catalog *catalog = NULL;
	struct shared *shared = argument;

	pthread_barrier_wait(&shared->start);
	bool right = encodes(shared->context, "L2_RQSTS.MISS", 0x3f24) &&
		     encodes(shared->context, "box/reads/", 0x7) &&
		     !encodes(shared->context, "no_such_event", 0) &&
		     tally_catalog_list(shared->context, parts, &catalog, NULL) == 0;

	tally_catalog_free(catalog);
	return right ? argument : NULL;
}

static void race(const struct tally_context_options *options)
{
	struct tally_error err = TALLY_ERROR_INIT;
	pthread_t threads[THREADS];
	void *results[THREADS];
	struct shared shared;

	assert_ok(tally_context_open(options, &shared.context, &err), err);
	pthread_barrier_init(&shared.start, NULL, THREADS);
	for (size_t i = 0; i < THREADS; i++)
		assert_int_equal(pthread_create(&threads[i], NULL, use_context, &shared), 0);
	for (size_t i = 0; i < THREADS; i++)
		pthread_join(threads[i], &results[i]);
	pthread_barrier_destroy(&shared.start);
	tally_context_close(shared.context);
	for (size_t i = 0; i < THREADS; i++)
		assert_non_null(results[i]);
}

TEST(threads_share_a_fresh_context)
{
	struct tree tree;
	struct tally_context_options options = { .size = sizeof(options), .sysroot = tree.root };

	tree_create(&tree);
	tree_add_x86_cpus(&tree, "GenuineIntel", 6, 0x5e, 4);
	tree_add_pmu(&tree, "cpu", 4, "format/event config:0-7", "format/umask config:8-15", NULL);
	tree_add_pmu(&tree, "box", 20, "format/event config:0-7", "events/reads event=7", NULL);
	for (size_t i = 0; i < test_rounds(10, 200); i++)
		race(&options);
	tree_remove(&tree);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_share_a_fresh_context),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
