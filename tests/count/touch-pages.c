/* touch-pages COUNT [STATUS]: a program that makes so many page faults beside its own. */
#include <stdlib.h>

#include "../../examples/pages.h"

int main(int argc, char **argv)
{
	touch_pages(argc > 1 ? strtoul(argv[1], NULL, 10) : 1);
	return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
