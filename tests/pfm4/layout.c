/* Prints where each member of libpfm4's structs lies, for whichever headers it is built with. */
#include <stdio.h>
#include <string.h>

#include <perfmon/pfmlib_perf_event.h>

static void print_bytes(const char *member, const void *start, size_t size)
{
	printf("%s ", member);
	for (size_t i = 0; i < size; i++)
		printf("%02x", ((const unsigned char *)start)[i]);
	putchar('\n');
}

/* Clearing a member shows its place and its width, even if it is a bit field. */
#define SHOW(member)                                                                               \
	(memset(&value, 0xff, sizeof(value)), value.member = 0,                                    \
	 print_bytes(#member, &value, sizeof(value)))
#define SHOW4(a, b, c, d) (SHOW(a), SHOW(b), SHOW(c), SHOW(d))
#define STRUCT(type)                                                                               \
	type value;                                                                                \
	printf(#type " %zu\n", sizeof(value))

static void show_information(void)
{
	{
		STRUCT(pfm_pmu_info_t);
		SHOW4(name, desc, size, pmu);
		SHOW4(type, nevents, first_event, max_encoding);
		SHOW4(num_cntrs, num_fixed_cntrs, is_present, is_dfl);
	}
	{
		STRUCT(pfm_event_info_t);
		SHOW4(name, desc, equiv, size);
		SHOW4(code, pmu, dtype, idx);
		SHOW4(nattrs, is_precise, is_speculative, support_hw_smpl);
	}
	{
		STRUCT(pfm_event_attr_info_t);
		SHOW4(name, desc, equiv, size);
		SHOW4(code, type, idx, ctrl);
		SHOW4(is_dfl, is_precise, is_speculative, support_hw_smpl);
		SHOW4(dfl_val64, dfl_str, dfl_bool, dfl_int);
	}
}

static void show_requests(void)
{
	{
		STRUCT(pfm_pmu_encode_arg_t);
		SHOW4(codes, fstr, size, count);
		SHOW(idx);
	}
	{
		STRUCT(pfm_perf_encode_arg_t);
		SHOW4(attr, fstr, size, idx);
		SHOW(cpu);
		SHOW(flags);
	}
}

int main(void)
{
	show_information();
	show_requests();
	return 0;
}
