/* pfm3-count EVENT: counts known work with the control register that libpfm 3 gives for this CPU.
 */
#include <perfmon/pfmlib.h>

#include "count-work.h"

#define USER_BIT (1U << 16)
#define KERNEL_BIT (1U << 17)

int main(int argc, char **argv)
{
	static pfmlib_input_param_t in = { .pfp_event_count = 1, .pfp_dfl_plm = PFM_PLM3 };
	static pfmlib_output_param_t out;
	int status = argc == 2 ? pfm_initialize() : PFMLIB_ERR_INVAL;

	if (!status)
		status = pfm_find_full_event(argv[1], &in.pfp_events[0]);
	if (!status)
		status = pfm_dispatch_events(&in, NULL, &out, NULL);
	if (status)
		errx(1, "%s", pfm_strerror(status));
	/* Linux keeps the bits that select the event, and sets the others itself. */
	uint64_t control = out.pfp_pmcs[0].reg_value;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = control,
		.exclude_user = !(control & USER_BIT),
		.exclude_kernel = !(control & KERNEL_BIT),
	};

	count_work(&attr, argv[1]);
	return 0;
}
