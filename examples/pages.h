/* Work for the examples: touching a new page is one page fault. */
#ifndef TALLY_EXAMPLES_PAGES_H
#define TALLY_EXAMPLES_PAGES_H

#include <sys/mman.h>
#include <unistd.h>

/* A sanitizer would fault in its shadow of them too. */
__attribute__((no_sanitize("address", "thread"))) static inline void touch_pages(size_t count)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	size_t size = count * page;
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return;
	madvise(memory, size, MADV_NOHUGEPAGE);
	for (size_t offset = 0; offset < size; offset += page)
		((volatile char *)memory)[offset] = 1;
	munmap(memory, size);
}

#endif
