#include "host/sysfs.h"

#include <errno.h>

#include "base/number.h"

/* Turns the -errno of reading DEVICE/FOLDER NAME into an error; -EINVAL is a malformed file. */
static int fail_file(const struct host *host, int status, const char *device, const char *folder,
		     const char *name, struct tally_error *err)
{
	if (status == -ENOMEM)
		return fail_memory(err);
	error_set(err, TALLY_ERR_FILE, "cannot %s %s" SYSFS_DEVICES "/%s/%s%s",
		  status == -EINVAL ? "understand" : "read", host->root, device, folder, name);
	if (status != -EINVAL)
		host_explain(err, status);
	if (status == -EMFILE)
		error_hint(err, "raise the limit on open files (ulimit -n)");
	else if (host_is_copy(host))
		error_hint(err, "copy the file again from the machine that the sysroot came from");
	return TALLY_ERR_FILE;
}

static int list_folder(const struct host *host, struct arena *arena, const char *device,
		       const char *folder, struct list *names, struct tally_error *err)
{
	int status = host_list(host, arena, names, SYSFS_DEVICES "/%s/%s", device, folder);

	if (status == 0 || status == -ENOENT || status == -ENOTDIR)
		return 0;
	return fail_file(host, status, device, folder, "", err);
}

int sysfs_list_devices(const struct host *host, struct arena *arena, struct list *names,
		       struct tally_error *err)
{
	return list_folder(host, arena, ".", "", names, err);
}

bool sysfs_has_file(const struct host *host, const char *device, const char *name)
{
	char start[2];
	int status = host_read(host, start, sizeof(start), SYSFS_DEVICES "/%s/%s", device, name);

	/* Some are for root alone. */
	return status == 0 || status == -EFBIG || status == -EACCES;
}

enum tally_pmu_kind sysfs_device_kind(const struct host *host, const char *device)
{
	if (strcmp(device, "cpu") == 0 || sysfs_has_file(host, device, "cpus"))
		return TALLY_PMU_CORE;
	return sysfs_has_file(host, device, "cpumask") ? TALLY_PMU_UNCORE : TALLY_PMU_KERNEL;
}

int sysfs_read_device(const struct host *host, struct arena *arena, const char *name,
		      struct device *device, struct tally_error *err)
{
	char cpus[SYSFS_TEXT_SIZE];
	int64_t type;
	int status = host_read_number(host, &type, SYSFS_DEVICES "/%s/type", name);

	if (status || type < 0 || type > UINT32_MAX)
		return fail_file(host, status ? status : -EINVAL, name, "", "type", err);
	*device = (struct device){ .name = name, .type = (uint32_t)type };
	status = host_read(host, cpus, sizeof(cpus), SYSFS_DEVICES "/%s/cpumask", name);
	if (status == -ENOENT)
		status = host_read(host, cpus, sizeof(cpus), SYSFS_DEVICES "/%s/cpus", name);
	if (status)
		return status == -ENOENT ? 0 : fail_file(host, status, name, "", "cpumask", err);
	device->cpus = arena_string(arena, span_of(cpus));
	return device->cpus ? 0 : fail_memory(err);
}

int sysfs_read_fields(const struct host *host, struct arena *arena, const char *device,
		      struct list *fields, struct tally_error *err)
{
	struct list names = { 0 };
	int status = list_folder(host, arena, device, "format", &names, err);

	for (size_t i = 0; !status && i < names.count; i++) {
		struct tally_field *field = arena_new(arena, struct tally_field, 1);
		const char *name = names.items[i];
		char format[256];

		if (!field)
			return fail_memory(err);
		*field = (struct tally_field){ .name = name, .description = "" };
		status = host_read(host, format, sizeof(format), SYSFS_DEVICES "/%s/format/%s",
				   device, name);
		if (status)
			return fail_file(host, status, device, "format/", name, err);
		/* A later kernel may have words beyond ours; its other fields still serve. */
		if (bits_parse_format(span_of(format), &field->word, &field->mask) &&
		    !list_push(arena, fields, field))
			return fail_memory(err);
	}
	return status;
}

static bool is_attribute(const char *name)
{
	const char *dot = strrchr(name, '.');

	return dot && (strcmp(dot, ".scale") == 0 || strcmp(dot, ".unit") == 0 ||
		       strcmp(dot, ".per-pkg") == 0 || strcmp(dot, ".snapshot") == 0);
}

int sysfs_list_events(const struct host *host, struct arena *arena, const char *device,
		      struct list *names, struct tally_error *err)
{
	size_t kept = names->count;
	int status = list_folder(host, arena, device, "events", names, err);

	for (size_t i = kept; i < names->count; i++)
		if (!is_attribute(names->items[i]))
			names->items[kept++] = names->items[i];
	list_truncate(names, kept);
	return status;
}

/* Leaves `value` alone if the event has no such file. Returns 0 or -errno. */
static int read_event_file(const struct host *host, struct arena *arena, const char *device,
			   const char *name, const char *suffix, const char **value)
{
	char text[SYSFS_TEXT_SIZE];
	int status = host_read(host, text, sizeof(text), SYSFS_DEVICES "/%s/events/%s%s", device,
			       name, suffix);

	if (status)
		return status == -ENOENT && suffix[0] ? 0 : status;
	*value = arena_string(arena, span_of(text));
	return *value ? 0 : -ENOMEM;
}

int sysfs_read_event(const struct host *host, struct arena *arena, const char *device,
		     const char *name, struct entry *entry, const char **terms,
		     struct tally_error *err)
{
	const char *scale = "1";
	const char *per_package = "0";
	const char *snapshot = "0";
	const struct {
		const char *suffix;
		const char **value;
	} files[] = {
		{ "", terms },
		{ ".scale", &scale },
		{ ".unit", &entry->unit },
		{ ".per-pkg", &per_package },
		{ ".snapshot", &snapshot },
	};

	*entry = NO_ENTRY;
	entry->name = name;
	for (size_t i = 0; i < COUNT_OF(files); i++) {
		int status =
			read_event_file(host, arena, device, name, files[i].suffix, files[i].value);

		if (status)
			return fail_file(host, status, device, "events/", name, err);
	}
	if (!number_parse_real(span_of(scale), &entry->scale))
		entry->refusal = "its .scale file in sysfs does not hold a number";
	if (strcmp(per_package, "0") != 0)
		entry->flags |= ENTRY_PER_PACKAGE;
	if (strcmp(snapshot, "0") != 0)
		entry->flags |= ENTRY_SNAPSHOT;
	return 0;
}
