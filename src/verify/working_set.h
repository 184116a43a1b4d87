/* The memory that workloads walk through. */
#ifndef TALLY_VERIFY_WORKING_SET_H
#define TALLY_VERIFY_WORKING_SET_H

#include <stddef.h>

#include <tally/error.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

size_t page_size(void);

struct working_set {
	char *start; /* NULL until it is mapped */
	size_t size;
};

/* Each does nothing if the set is mapped already. */

/* Memory of its own, in which the first word of every line is 0. */
int working_set_map_data(struct working_set *set, size_t size, struct tally_error *err);

/* Small pages that are all the kernel's one page of zeros, so no TLB can merge their entries. */
int working_set_map_zeros(struct working_set *set, size_t size, struct tally_error *err);

/* Small pages that are not yet touched. */
int working_set_map_blank(struct working_set *set, size_t size, struct tally_error *err);

/* Copies of loop_stub(): the same CODE_SIZE bytes of memory, at address after address. */
#define CODE_SIZE MIB
int working_set_map_code(struct working_set *set, size_t size, struct tally_error *err);

void working_set_unmap(struct working_set *set);

#endif
