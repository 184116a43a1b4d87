#include <errno.h>

#include "host/sysfs.h"

const char *tracefs_find(const struct host *host, const char **reason)
{
	static const char *const places[] = { "/sys/kernel/tracing/events",
					      "/sys/kernel/debug/tracing/events" };

	*reason = "tracefs is not mounted (as root: mount -t tracefs tracefs /sys/kernel/tracing)";
	for (size_t i = 0; i < COUNT_OF(places); i++) {
		char nothing[1];
		int status = host_read(host, nothing, sizeof(nothing), "%s", places[i]);

		if (status == -EISDIR)
			return places[i];
		/* debugfs is closed to users whether or not tracefs is mounted in it. */
		if (status == -EACCES && i == 0)
			*reason = "this user may not read tracefs (as root: mount -o "
				  "remount,gid=GROUP,mode=750 /sys/kernel/tracing)";
	}
	return NULL;
}

bool tracefs_read_id(const struct host *host, const char *tracefs, struct span system,
		     struct span name, uint64_t *id)
{
	int64_t number;

	if (host_read_number(host, &number, "%s/%.*s/%.*s/id", tracefs, (int)system.length,
			     system.start, (int)name.length, name.start))
		return false;
	*id = (uint64_t)number;
	return true;
}

/* Returns 0 or -errno. */
static int list_system(const struct host *host, struct arena *arena, const char *tracefs,
		       const char *system, struct list *names)
{
	struct list files = { 0 };
	int status = host_list(host, arena, &files, "%s/%s", tracefs, system);

	for (size_t i = 0; i < files.count; i++) {
		const char *file = files.items[i];

		if (strcmp(file, "enable") != 0 && strcmp(file, "filter") != 0 &&
		    !list_push(arena, names, arena_printf(arena, "%s:%s", system, file)))
			return -ENOMEM;
	}
	return status == -ENOTDIR ? 0 : status;
}

int tracefs_list(const struct host *host, struct arena *arena, const char *tracefs,
		 struct list *names, struct tally_error *err)
{
	struct list systems = { 0 };
	int status = host_list(host, arena, &systems, "%s", tracefs);

	for (size_t i = 0; !status && i < systems.count; i++)
		status = list_system(host, arena, tracefs, systems.items[i], names);
	if (status == -ENOMEM)
		return fail_memory(err);
	if (!status)
		return 0;
	error_set(err, TALLY_ERR_FILE, "cannot list %s%s", host->root, tracefs);
	host_explain(err, status);
	return TALLY_ERR_FILE;
}
