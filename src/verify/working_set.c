#include "verify/working_set.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/error.h"
#include "verify/loops.h"

size_t page_size(void)
{
	return (size_t)sysconf(_SC_PAGESIZE);
}

static int fail_to_map(struct working_set *set, const char *what, struct tally_error *err)
{
	int number = errno;

	working_set_unmap(set);
	error_set(err, TALLY_ERR_UNAVAILABLE, "the workload cannot get %s", what);
	error_errno(err, number);
	return TALLY_ERR_UNAVAILABLE;
}

/* It starts with no access, or a program that locks all its memory would get it filled at once. */
static int reserve(struct working_set *set, size_t size, int access, struct tally_error *err)
{
	char *start = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (start == MAP_FAILED)
		return fail_to_map(set, "its memory", err);
	*set = (struct working_set){ start, size };
	munlock(start, size);
	/* This fails only on a kernel that has no huge pages to give. */
	madvise(start, size, MADV_NOHUGEPAGE);
	return mprotect(start, size, access) == 0 ? 0 : fail_to_map(set, "its memory", err);
}

static void read_each_page(const struct working_set *set)
{
	for (size_t at = 0; at < set->size; at += page_size())
		(void)*(volatile const char *)(set->start + at);
}

int working_set_map_blank(struct working_set *set, size_t size, struct tally_error *err)
{
	return set->start ? 0 : reserve(set, size, PROT_READ | PROT_WRITE, err);
}

int working_set_map_data(struct working_set *set, size_t size, struct tally_error *err)
{
	if (set->start)
		return 0;
	int status = working_set_map_blank(set, size, err);

	/* No two pages are equal, so a hypervisor cannot make them one. */
	for (size_t at = 0; !status && at < size; at += 4 * KIB)
		((size_t *)(set->start + at))[2] = at + 1;
	return status;
}

int working_set_map_zeros(struct working_set *set, size_t size, struct tally_error *err)
{
	if (set->start)
		return 0;
	int status = reserve(set, size, PROT_READ, err);

	if (!status)
		read_each_page(set);
	return status;
}

#if HAS_LOOPS
/* Through a mapping, as a write past the limit on a file's size would raise a signal. */
static bool fill_with_stubs(char *start)
{
	int flags = MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED;

	if (mmap(start, CODE_SIZE, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED)
		return false;
	for (size_t i = 0; i < CODE_SIZE / sizeof(uint64_t); i++)
		((uint64_t *)start)[i] = loop_stub();
	__builtin___clear_cache(start, start + CODE_SIZE);
	return mprotect(start, CODE_SIZE, PROT_READ | PROT_EXEC) == 0;
}

int working_set_map_code(struct working_set *set, size_t size, struct tally_error *err)
{
	if (set->start)
		return 0;
	int status = reserve(set, size, PROT_NONE, err);

	if (status)
		return status;
	bool is_mapped = fill_with_stubs(set->start);

	/* With an old size of 0, mremap() maps shared memory once more. */
	for (size_t at = CODE_SIZE; is_mapped && at < size; at += CODE_SIZE)
		is_mapped = mremap(set->start, 0, CODE_SIZE, MREMAP_MAYMOVE | MREMAP_FIXED,
				   set->start + at) != MAP_FAILED;
	if (!is_mapped)
		return fail_to_map(set, "executable memory", err);
	read_each_page(set);
	return 0;
}
#endif

void working_set_unmap(struct working_set *set)
{
	if (set->start)
		munmap(set->start, set->size);
	set->start = NULL;
}
