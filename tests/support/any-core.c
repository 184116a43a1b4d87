/*
 * Preloaded, this lets the real PAPI run on a CPU that is newer than its libpfm4. PAPI turns off
 * even the software events unless a core PMU is present, so one with no events is shown to it.
 * Where libpfm4 knows the CPU, nothing changes.
 */
#include <dlfcn.h>
#include <perfmon/pfmlib.h>
#include <stdbool.h>
#include <string.h>

/* No Linux machine of today has an Itanium's PMU, so its number is free. */
#define STAND_IN PFM_PMU_GEN_IA64

static pfm_err_t real_info(pfm_pmu_t pmu, pfm_pmu_info_t *info)
{
	static pfm_err_t (*real)(pfm_pmu_t, pfm_pmu_info_t *);

	if (!real)
		*(void **)&real = dlsym(RTLD_NEXT, "pfm_get_pmu_info");
	return real(pmu, info);
}

/* PAPI does not accept Intel's architectural PMU as a core's. */
static bool knows_the_core(void)
{
	pfm_err_t status = PFM_SUCCESS;

	/* A later libpfm4 has PMUs past our PFM_PMU_MAX. */
	for (pfm_pmu_t pmu = STAND_IN; status == PFM_SUCCESS || status == PFM_ERR_NOTSUPP; pmu++) {
		pfm_pmu_info_t info = { .size = sizeof(info) };

		status = real_info(pmu, &info);
		if (status == PFM_SUCCESS && info.is_present && info.type == PFM_PMU_TYPE_CORE &&
		    strcmp(info.name, "ix86arch") != 0)
			return true;
	}
	return false;
}

__attribute__((visibility("default"))) pfm_err_t pfm_get_pmu_info(pfm_pmu_t pmu,
								  pfm_pmu_info_t *info)
{
	if (pmu != STAND_IN || knows_the_core())
		return real_info(pmu, info);
	*info = (pfm_pmu_info_t){
		.name = "unknown_core",
		.desc = "A core with no events",
		.size = info->size,
		.pmu = pmu,
		.type = PFM_PMU_TYPE_CORE,
		.first_event = -1,
		.num_cntrs = 6,
		.is_present = 1,
	};
	return PFM_SUCCESS;
}
