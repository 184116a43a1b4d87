/* In the emulated guest: a region's instructions are its own, and a small constant. */
#include <stdio.h>
#include <tally/region.h>

#include "support/spin.h"

static __attribute__((noinline)) void measure(const char *name, uint64_t passes)
{
	tally_region_begin(name);
	spin(passes);
	tally_region_end(name);
}

int main(void)
{
	measure("one", 1);
	measure("big", 1000000);
	for (int i = 0; i < 100; i++)
		measure("100", 1000);
	return 0;
}
