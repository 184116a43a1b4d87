/*
 * A temporary folder, for files that a test makes and for a made-up machine to use as a sysroot.
 * Any failure ends the test program with a message.
 */
#ifndef TALLY_SUPPORT_TREE_H
#define TALLY_SUPPORT_TREE_H

#include <limits.h>
#include <stddef.h>

struct tree {
	char root[256];
	char path[PATH_MAX]; /* what the calls below return; the next call overwrites it */
};

void tree_create(struct tree *tree);
void tree_remove(struct tree *tree);

/* These take a path within the tree and return the whole path. Writing makes the folders. */
const char *tree_path(struct tree *tree, const char *name);
const char *tree_write(struct tree *tree, const char *name, const char *text);
const char *tree_write_bytes(struct tree *tree, const char *name, const void *bytes, size_t size);

/*
 * Adds a PMU to sysfs. Each further argument, up to a NULL, is a file's name, a space and its line:
 *
 *	tree_add_pmu(&tree, "cpu", 4, "format/event config:0-7", "events/cycles event=0x3c", NULL);
 */
__attribute__((sentinel)) void tree_add_pmu(struct tree *tree, const char *pmu, int type, ...);

/* Writes /proc/cpuinfo for an x86 machine, and marks its CPUs present and online. */
void tree_add_x86_cpus(struct tree *tree, const char *vendor, int family, int model, int count);

#endif
