#include "support/tree.h"

#include <err.h>
#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

void tree_create(struct tree *tree)
{
	const char *parent = getenv("TMPDIR");

	snprintf(tree->root, sizeof(tree->root), "%s/tally-test-XXXXXX", parent ? parent : "/tmp");
	if (!mkdtemp(tree->root))
		err(1, "%s", tree->root);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

void tree_remove(struct tree *tree)
{
	if (nftw(tree->root, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
		err(1, "removing %s", tree->root);
}

const char *tree_path(struct tree *tree, const char *name)
{
	snprintf(tree->path, sizeof(tree->path), "%s/%s", tree->root, name);
	return tree->path;
}

static FILE *create_file(struct tree *tree, const char *name)
{
	FILE *file;

	tree_path(tree, name);
	for (char *at = tree->path + strlen(tree->root); (at = strchr(at + 1, '/'));) {
		*at = '\0';
		if (mkdir(tree->path, 0755) != 0 && errno != EEXIST)
			err(1, "%s", tree->path);
		*at = '/';
	}
	file = fopen(tree->path, "we");
	if (!file)
		err(1, "%s", tree->path);
	return file;
}

static const char *close_file(struct tree *tree, FILE *file)
{
	if (ferror(file) || fclose(file) != 0)
		err(1, "%s", tree->path);
	return tree->path;
}

const char *tree_write_bytes(struct tree *tree, const char *name, const void *bytes, size_t size)
{
	FILE *file = create_file(tree, name);

	fwrite(bytes, 1, size, file);
	return close_file(tree, file);
}

const char *tree_write(struct tree *tree, const char *name, const char *text)
{
	return tree_write_bytes(tree, name, text, strlen(text));
}

static void add_pmu_file(struct tree *tree, const char *pmu, const char *entry)
{
	const char *space = strchr(entry, ' ');
	char name[256];
	FILE *file;

	if (!space)
		errx(1, "\"%s\" is not a file's name, a space and its line", entry);
	snprintf(name, sizeof(name), "sys/bus/event_source/devices/%s/%.*s", pmu,
		 (int)(space - entry), entry);
	file = create_file(tree, name);
	fprintf(file, "%s\n", space + 1);
	close_file(tree, file);
}

void tree_add_pmu(struct tree *tree, const char *pmu, int type, ...)
{
	char type_entry[32];
	va_list entries;

	snprintf(type_entry, sizeof(type_entry), "type %d", type);
	va_start(entries, type);
	for (const char *entry = type_entry; entry; entry = va_arg(entries, const char *))
		add_pmu_file(tree, pmu, entry);
	va_end(entries);
}

void tree_add_x86_cpus(struct tree *tree, const char *vendor, int family, int model, int count)
{
	FILE *file = create_file(tree, "proc/cpuinfo");
	char list[32] = "0\n";

	for (int cpu = 0; cpu < count; cpu++)
		fprintf(file,
			"processor\t: %d\nvendor_id\t: %s\ncpu family\t: %d\nmodel\t\t: %d\n"
			"stepping\t: 0\n\n",
			cpu, vendor, family, model);
	close_file(tree, file);
	if (count > 1)
		snprintf(list, sizeof(list), "0-%d\n", count - 1);
	tree_write(tree, "sys/devices/system/cpu/present", list);
	tree_write(tree, "sys/devices/system/cpu/online", list);
}
