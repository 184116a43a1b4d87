#include "host/host.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"

/* Returns a descriptor or -errno. O_NONBLOCK keeps a pipe in a copied tree from hanging us. */
PRINTF_LIKE(3, 0)
static int open_path(const struct host *host, int flags, const char *format, va_list args)
{
	char path[PATH_MAX];
	size_t root = strlen(host->root);

	if (!span_copy(span_of(host->root), path, sizeof(path)) ||
	    (size_t)vsnprintf(path + root, sizeof(path) - root, format, args) >=
		    sizeof(path) - root)
		return -ENAMETOOLONG;
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);

	return fd < 0 ? -errno : fd;
}

/* Closes `fd`, which may be a failure of open_path(). */
static int read_text(int fd, char *buffer, size_t size)
{
	size_t length = 0;
	ssize_t got = 1;

	buffer[0] = '\0';
	if (fd < 0)
		return fd;
	while (length < size && (got = read(fd, buffer + length, size - length)) > 0)
		length += (size_t)got;
	int status = got < 0 ? -errno : 0;

	close(fd);
	if (length == size) {
		status = -EFBIG;
		length--;
	}
	while (length && ascii_is_space(buffer[length - 1]))
		length--;
	buffer[length] = '\0';
	return status;
}

int host_read(const struct host *host, char *buffer, size_t size, const char *path, ...)
{
	va_list args;

	va_start(args, path);
	int fd = open_path(host, 0, path, args);
	va_end(args);
	return read_text(fd, buffer, size);
}

int host_read_number(const struct host *host, int64_t *value, const char *path, ...)
{
	char buffer[64];
	uint64_t magnitude;
	va_list args;

	va_start(args, path);
	int fd = open_path(host, 0, path, args);
	va_end(args);
	int status = read_text(fd, buffer, sizeof(buffer));
	bool negative = buffer[0] == '-';

	if (status)
		return status;
	if (!number_parse(span_of(buffer + negative), &magnitude) || magnitude > INT64_MAX)
		return -EINVAL;
	*value = negative ? -(int64_t)magnitude : (int64_t)magnitude;
	return 0;
}

void host_explain(struct tally_error *err, int status)
{
	if (status == -E2BIG)
		error_append(err, ": it is past the limit of %d names", MAX_COPIED_NAMES);
	else if (status == -EFBIG)
		error_append(err, ": it is longer than any that Linux writes");
	else
		error_errno(err, -status);
}

static int compare_naturally(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

int host_list(const struct host *host, struct arena *arena, struct list *names, const char *path,
	      ...)
{
	size_t first = names->count;
	int status = 0;
	va_list args;

	va_start(args, path);
	int fd = open_path(host, O_DIRECTORY, path, args);
	va_end(args);
	if (fd < 0)
		return fd;
	DIR *folder = fdopendir(fd);

	if (!folder) {
		close(fd);
		return -ENOMEM;
	}
	for (const struct dirent *file; !status && (file = readdir(folder));) {
		if (file->d_name[0] == '.')
			continue;
		if (host_is_copy(host) && names->count - first == MAX_COPIED_NAMES)
			status = -E2BIG;
		else if (!list_push(arena, names, arena_string(arena, span_of(file->d_name))))
			status = -ENOMEM;
	}
	closedir(folder);
	if (status)
		list_truncate(names, first);
	if (names->count > first)
		qsort(names->items + first, names->count - first, sizeof(void *),
		      compare_naturally);
	return status;
}
