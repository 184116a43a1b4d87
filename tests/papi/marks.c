/* marks STEP...: +NAME begins a region, ?NAME reads it, -NAME ends it, and N touches N pages. */
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../examples/pages.h"

int main(int argc, char **argv)
{
	int results[64];
	int count = 0;

	for (int i = 1; i < argc && count < 64; i++) {
		if (argv[i][0] == '+')
			results[count++] = PAPI_hl_region_begin(argv[i] + 1);
		else if (argv[i][0] == '?')
			results[count++] = PAPI_hl_read(argv[i] + 1);
		else if (argv[i][0] == '-')
			results[count++] = PAPI_hl_region_end(argv[i] + 1);
		else
			touch_pages(strtoul(argv[i], NULL, 10));
	}
	for (int i = 0; i < count; i++)
		printf("%d ", results[i]);
	return 0;
}
