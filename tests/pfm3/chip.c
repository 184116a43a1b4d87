#include "chip.h"

#define PEBS_MATRIX_VERT 63
#define PEBS_ENABLE 64
#define FIRST_TAG_BIT 16

struct chip chip;

static unsigned int number(const char *text)
{
	return (unsigned int)strtoul(text, NULL, 0);
}

static void read_pmc(const struct tsv *row, struct chip_pmc *pmc)
{
	char list[32];

	snprintf(pmc->name, sizeof(pmc->name), "%s", tsv_text(row, "name"));
	pmc->msr = tsv_number(row, "msr");
	pmc->pmd = number(tsv_text(row, "counter_pmd"));
	snprintf(list, sizeof(list), "%s", tsv_text(row, "cccr_pmcs"));
	for (char *rest = list, *item; (item = strsep(&rest, ",")) && item[0] != '-';)
		pmc->cccrs[pmc->cccr_count++] = number(item);
}

static void read_mask(char *item, const char *replay, struct chip_mask *mask)
{
	char key[40];

	snprintf(mask->name, sizeof(mask->name), "%s", strsep(&item, "="));
	mask->bit = number(item);
	snprintf(key, sizeof(key), "%s=", mask->name);
	char *values = strstr(replay, key);

	if (values) {
		mask->pebs_enable = strtoull(values + strlen(key), &values, 0);
		mask->pebs_matrix = strtoull(values + 1, NULL, 0);
	}
}

static void read_event(const struct tsv *row, struct chip_event *event)
{
	char list[512];

	snprintf(event->name, sizeof(event->name), "%s", tsv_text(row, "event"));
	event->event_select = number(tsv_text(row, "event_select"));
	event->escr_select = number(tsv_text(row, "escr_select"));
	snprintf(list, sizeof(list), "%s", tsv_text(row, "escrs"));
	for (char *rest = list, *item; (item = strsep(&rest, ","));)
		for (unsigned int pmc = 0; pmc < CHIP_PMCS; pmc++)
			if (!strcmp(chip.pmcs[pmc].name, item))
				event->escrs[event->escr_count++] = pmc;
	snprintf(list, sizeof(list), "%s", tsv_text(row, "masks"));
	for (char *rest = list, *item; (item = strsep(&rest, ",")) && item[0] != '-';)
		read_mask(item, tsv_text(row, "replay"), &event->masks[event->mask_count++]);
}

void chip_read(void)
{
	struct tsv *row = tsv_open("tests/cases/pentium4-registers.tsv");

	while (tsv_next(row)) {
		if (tsv_is(row, "kind", "pmc"))
			read_pmc(row, &chip.pmcs[tsv_number(row, "number")]);
		else
			chip.pmd_msrs[tsv_number(row, "number")] = tsv_number(row, "msr");
	}
	tsv_close(row);
	for (row = tsv_open("tests/cases/pentium4-events.tsv"); tsv_next(row);)
		read_event(row, &chip.events[tsv_number(row, "index")]);
	tsv_close(row);
}

struct search {
	const pfmlib_input_param_t *request;
	pfmlib_regmask_t taken;
	unsigned int escrs[CHIP_PMDS], cccrs[CHIP_PMDS];
	unsigned int group; /* only the events of this group of counters are placed */
};

/* Its counters' place among BPU, MS, FLAME and IQ. Events of different groups share nothing. */
static unsigned int group_of(const struct chip_event *event)
{
	return (unsigned int)(chip.pmcs[chip.pmcs[event->escrs[0]].cccrs[0]].msr - 0x360) / 4;
}

/* NOLINTNEXTLINE(misc-no-recursion): one level for each event. */
static bool place(struct search *search, unsigned int index)
{
	if (index == search->request->pfp_event_count)
		return true;
	const struct chip_event *event = &chip.events[search->request->pfp_events[index].event];

	if (group_of(event) != search->group)
		return place(search, index + 1);
	for (const unsigned int *escr = event->escrs; escr < event->escrs + event->escr_count;
	     escr++) {
		for (unsigned int i = 0; i < chip.pmcs[*escr].cccr_count; i++) {
			unsigned int cccr = chip.pmcs[*escr].cccrs[i];
			const pfmlib_regmask_t before = search->taken;

			if (pfm_regmask_isset(&before, *escr) || pfm_regmask_isset(&before, cccr))
				continue;
			pfm_regmask_set(&search->taken, search->escrs[index] = *escr);
			pfm_regmask_set(&search->taken, search->cccrs[index] = cccr);
			if (place(search, index + 1))
				return true;
			search->taken = before;
		}
	}
	return false;
}

static void emit(pfmlib_output_param_t *found, unsigned int pmc, uint64_t value)
{
	found->pfp_pmcs[found->pfp_pmc_count++] = (pfmlib_reg_t){ value, chip.pmcs[pmc].msr, pmc };
}

/* `pebs` holds the pair's values so far. False if the event cannot have its own. */
static bool emit_event(const struct search *search, unsigned int index, uint64_t pebs[2],
		       pfmlib_output_param_t *found)
{
	const pfmlib_event_t *given = &search->request->pfp_events[index];
	const struct chip_event *event = &chip.events[given->event];
	unsigned int levels = given->plm ? given->plm : search->request->pfp_dfl_plm;
	uint64_t escr = event->event_select << 25 | (levels & PFM_PLM3 ? 4 : 0) |
			(levels & PFM_PLM0 ? 8 : 0);
	unsigned int pmd = chip.pmcs[search->cccrs[index]].pmd;
	uint64_t own[2] = { 0 };

	for (unsigned int i = 0; i < given->num_masks; i++) {
		const struct chip_mask *mask = &event->masks[given->unit_masks[i]];

		own[0] |= mask->pebs_enable;
		own[1] |= mask->pebs_matrix;
		if (mask->bit >= FIRST_TAG_BIT)
			escr |= 1 << 4 | 1U << (5 + mask->bit - FIRST_TAG_BIT);
		else if (!mask->pebs_enable)
			escr |= 1U << (9 + mask->bit);
	}
	if (own[0] && !pebs[0]) {
		emit(found, PEBS_ENABLE, pebs[0] = own[0]);
		emit(found, PEBS_MATRIX_VERT, pebs[1] = own[1]);
	}
	emit(found, search->escrs[index], escr);
	emit(found, search->cccrs[index], 0x04031000 | event->escr_select << 13);
	found->pfp_pmds[found->pfp_pmd_count++] = (pfmlib_reg_t){ 0, chip.pmd_msrs[pmd], pmd };
	return !own[0] || (own[0] == pebs[0] && own[1] == pebs[1] &&
			   !pfm_regmask_isset(&search->taken, PEBS_ENABLE) &&
			   !pfm_regmask_isset(&search->taken, PEBS_MATRIX_VERT));
}

bool chip_search(const pfmlib_input_param_t *request, pfmlib_output_param_t *found)
{
	struct search search = { request, request->pfp_unavail_pmcs };
	bool fits = request->pfp_event_count <= CHIP_PMDS;
	uint64_t pebs[2] = { 0 };

	memset(found, 0, sizeof(*found));
	for (; fits && search.group < 4; search.group++)
		fits = place(&search, 0);
	for (unsigned int i = 0; fits && i < request->pfp_event_count; i++)
		fits = emit_event(&search, i, pebs, found);
	return fits;
}
