/* later OURS DEBIANS LATER: what a later libpfm4 adds to Debian's, ours has too. */
#include <unistd.h>

#include "errata.h"
#include "support/test.h"

static struct peer ours, debians, later;
static size_t additions, differences;

/* The index is left out, since an old PMU's later events have other positions here. */
static const char *codes(const struct answer *answer)
{
	return strchr(answer->text, ' ') + 1;
}

/* Where Debian's knows the name, its answer stands. */
static void compare(const char *text)
{
	static struct answer mine, old, other;

	answer_encoding(&later, text, PFM_OS_NONE, PFM_PLM3, &other);
	answer_encoding(&debians, text, PFM_OS_NONE, PFM_PLM3, &old);
	if (other.status || (old.status != PFM_ERR_NOTFOUND && old.status != PFM_ERR_ATTR))
		return;
	answer_encoding(&ours, text, PFM_OS_NONE, PFM_PLM3, &mine);
	additions++;
	if (strncmp(codes(&mine), codes(&other), strcspn(codes(&other), " ") + 1) == 0 ||
	    errata_allow(text, &mine, &other))
		return;
	differences++;
	print_message("# %s\n#   ours   %s\n#   theirs %s\n", text, mine.text, other.text);
}

static void compare_event(const pfm_pmu_info_t *pmu, int index)
{
	pfm_event_info_t event = { 0 };
	char text[400];

	assert_int_equal(later.get_event_info(index, PFM_OS_NONE, &event), 0);
	int length = snprintf(text, sizeof(text), "%s::%s", pmu->name, event.name);

	compare(text);
	for (int i = 0; i < event.nattrs; i++) {
		pfm_event_attr_info_t mask = { 0 };

		if (later.get_event_attr_info(index, i, PFM_OS_NONE, &mask) ||
		    mask.type != PFM_ATTR_UMASK)
			continue;
		snprintf(text + length, sizeof(text) - (size_t)length, ":%s", mask.name);
		compare(text);
	}
}

TEST(every_later_name_is_known)
{
	for (int id = 0; id < 2 * PFM_PMU_MAX; id++) {
		pfm_pmu_info_t pmu = { 0 };

		if (later.get_pmu_info((pfm_pmu_t)id, &pmu))
			continue;
		for (int index = pmu.first_event; index != -1; index = later.get_event_next(index))
			compare_event(&pmu, index);
	}
	print_message("# %zu additions\n", additions);
	assert_true(additions > 10000);
	assert_int_equal(differences, 0);
}

int main(int argc, char **argv)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(every_later_name_is_known) };

	if (argc != 4)
		return 1;
	if (access(argv[3], F_OK)) {
		puts("1..1\nok 1 - every_later_name_is_known # SKIP a later libpfm4 comes through "
		     "micromamba, which is not installed");
		return 0;
	}
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	setenv("LIBPFM_FORCE_PMU", "ix86arch", 1);
	errata_read();
	ours = peer_load(argv[1]);
	debians = peer_load(argv[2]);
	later = peer_load(argv[3]);
	if (ours.initialize() || debians.initialize() || later.initialize())
		return 1;
	return cmocka_run_group_tests(tests, NULL, NULL);
}
