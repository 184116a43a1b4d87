/* One file, from its bytes to checked JSON values. */
#include <errno.h>
#include <sys/stat.h>

#include "cli/report/members.h"

#include "cli/report/report.h"

#define MAX_FILE_SIZE (128 << 20)
#define TOO_LARGE "it is past the limit of 128 MB"

/* json-c takes up to 800 bytes for each. No file of tally's within the size comes to as many. */
#define MAX_CONTAINERS 2000000
#define MAX_VALUES 16000000

static size_t count_bytes(struct span text, char wanted)
{
	size_t count = 0;

	for (size_t i = 0; i < text.length; i++)
		count += text.start[i] == wanted;
	return count;
}

/* A pipe has no size to go by, so the limit is checked here too. */
static const char *copy_text(FILE *in, FILE *out)
{
	char chunk[BUFSIZ];
	size_t total = 0;

	for (size_t size; (size = fread(chunk, 1, sizeof(chunk), in));) {
		total += size;
		if (total > MAX_FILE_SIZE)
			return TOO_LARGE;
		if (memchr(chunk, '\0', size))
			return "it is not UTF-8 text; if it is UTF-16, save it as UTF-8";
		need(fwrite(chunk, 1, size, out) == size ? out : NULL);
	}
	return ferror(in) ? strerror(errno) : NULL;
}

static struct json_object *parse_value(struct json_tokener *tokener, struct span text)
{
	errno = 0;
	struct json_object *value = json_tokener_parse_ex(tokener, text.start, (int)text.length);

	/* json-c does not report every failed allocation, and may just drop a member. */
	need(errno == ENOMEM ? NULL : tokener);
	return value;
}

/* Files that were joined may each have had a byte-order mark. */
static struct span skip_seam(struct span text)
{
	size_t before;

	do {
		before = text.length;
		text = span_trim(span_without_mark(text));
	} while (text.length < before);
	return text;
}

static const char *parse(struct json_tokener *tokener, struct span text, struct arena *arena,
			 struct list *records)
{
	for (struct span rest = skip_seam(text); rest.length; rest = skip_seam(rest)) {
		struct json_object *record = parse_value(tokener, rest);
		enum json_tokener_error error = json_tokener_get_error(tokener);

		rest = span_skip(rest, json_tokener_get_parse_end(tokener));
		if (error == json_tokener_continue)
			return "it is cut short";
		if (error == json_tokener_error_depth)
			return "it is nested past the limit of 32 levels";
		if (error != json_tokener_success)
			return need(arena_printf(
				arena, "line %zu is not JSON: %s",
				1 + count_bytes(span_between(text.start, rest.start), '\n'),
				json_tokener_error_desc(error)));
		if (record)
			append(arena, records, record);
		const char *fault = record_fault(record);

		if (fault)
			return fault;
	}
	return records->count ? NULL : "it is empty";
}

static const char *parse_text(struct span text, struct arena *arena, struct list *records)
{
	if (count_bytes(text, '{') + count_bytes(text, '[') > MAX_CONTAINERS)
		return "it is past the limit of 2,000,000 objects and arrays";
	if (count_bytes(text, ',') >= MAX_VALUES)
		return "it is past the limit of 16,000,000 values";
	struct json_tokener *tokener = need(json_tokener_new_ex(32));
	const char *fault = parse(tokener, text, arena, records);

	json_tokener_free(tokener);
	return fault;
}

const char *records_load(const char *path, const struct stat *file, struct arena *arena,
			 struct list *records)
{
	if (file->st_size > MAX_FILE_SIZE)
		return TOO_LARGE;
	FILE *in = fopen(path, "re");

	if (!in)
		return strerror(errno);
	char *bytes = NULL;
	size_t size = 0;
	FILE *out = need(open_memstream(&bytes, &size));
	const char *fault = copy_text(in, out);

	fclose(in);
	need(fclose(out) == 0 ? bytes : NULL);
	if (!fault)
		fault = parse_text((struct span){ bytes, size }, arena, records);
	free(bytes);
	return fault;
}

void records_free(const struct list *records)
{
	EACH(struct json_object, record, records)
		json_object_put(record);
}
