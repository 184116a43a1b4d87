/* Linking in a file as it is: no relocations, and nothing to compile. */
#ifndef TALLY_BASE_EMBED_H
#define TALLY_BASE_EMBED_H

/*
 * Defines NAME_start and NAME_end around INCLUDED_FILE, which a header from the build names. Its
 * checksum goes into the text that is compiled, so that a compiler cache notices a new file.
 */
#define EMBED(name)                                                                                \
	__asm__(".pushsection .rodata." #name ", \"a\"\n"                                          \
		".balign 8\n" #name "_start:\n"                                                    \
		".incbin \"" INCLUDED_FILE "\" /* " INCLUDED_CHECKSUM " */\n" #name "_end:\n"      \
		".popsection");                                                                    \
	__attribute__((visibility("hidden"))) extern const char name##_start[], name##_end[]

#define EMBEDDED_SIZE(name) ((uintptr_t)name##_end - (uintptr_t)name##_start)

#endif
