/* Texts that libpfm.so.3 parses. The first byte picks the PMU. */
#include <perfmon/pfmlib.h>

#include "fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	/* In the seeds: 0, 1, 2 and 3. */
	static const int types[] = { PFMLIB_PENTIUM4_PMU, PFMLIB_CORE_PMU, PFMLIB_AMD64_PMU,
				     PFMLIB_GEN_IA64_PMU };
	static pfmlib_input_param_t in = { 1, PFM_PLM3 };
	static pfmlib_output_param_t out;
	pfmlib_event_t again;
	unsigned int index;
	char name[4096];

	if (size == 0)
		return 0;
	char *text = fuzz_string(data + 1, size - 1);

	FUZZ_CHECK(pfm_force_pmu(types[data[0] % 4]) == PFMLIB_SUCCESS);
	pfm_find_event(text, &index);
	pfm_find_event_mask(0, text, &index);
	if (pfm_find_full_event(text, in.pfp_events) == PFMLIB_SUCCESS) {
		FUZZ_CHECK(pfm_get_full_event_name(in.pfp_events, name, sizeof(name)) == 0);
		FUZZ_CHECK(pfm_find_full_event(name, &again) == 0);
		FUZZ_CHECK(again.num_masks == in.pfp_events->num_masks);
		FUZZ_CHECK(pfm_dispatch_events(&in, NULL, &out, NULL) != PFMLIB_ERR_INVAL);
	}
	free(text);
	return 0;
}
