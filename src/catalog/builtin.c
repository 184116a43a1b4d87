#include "catalog/catalog.h"

/* The assembler includes the image as it is: no relocations, and nothing to compile. */
__asm__(".pushsection .rodata.tally_image, \"a\"\n"
	".balign 64\n"
	"builtin_start:\n"
	".incbin \"" BUILTIN_IMAGE "\"\n"
	"builtin_end:\n"
	".popsection");

__attribute__((visibility("hidden"))) extern const char builtin_start[], builtin_end[];

int builtin_image_open(struct image *image, struct tally_error *err)
{
	return image_open(image, builtin_start, (uintptr_t)builtin_end - (uintptr_t)builtin_start,
			  err);
}
