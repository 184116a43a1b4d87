/* What any library must do to start: ask which CPU this is, look for the user's pack, allocate. */
#include <stdlib.h>
#include <unistd.h>

#include "first.h"

#ifdef __x86_64__
#include <cpuid.h>

static bool identify(void)
{
	unsigned int registers[4];

	/* This asks leaf 0 as well. */
	return __get_cpuid(1, &registers[0], &registers[1], &registers[2], &registers[3]);
}
#else
static bool identify(void)
{
	return access("/sys/devices/system/cpu/cpu0", F_OK) == 0;
}
#endif

static void *volatile state;

static bool start(const char *pack)
{
	state = calloc(1, 1024);
	return state && identify() && access(pack, F_OK) != 0;
}

int main(void)
{
	return time_first_use(start, "/usr/share/no-such-folder/user.pack");
}
