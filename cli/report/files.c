/* Finding the files, and reading each as JSON. */
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "cli/report/members.h"

#include "cli/report/report.h"

#define MAX_FILE_MB 128
#define CHUNK_SIZE 65536

struct reading {
	struct json_tokener *tokener;
	struct arena arena;
	struct list records; /* `tally stat -I` and --append leave several */
	size_t line;
	bool is_inside; /* a value */
};

static size_t count_lines(struct span text)
{
	size_t count = 0;

	for (size_t i = 0; i < text.length; i++)
		count += text.start[i] == '\n';
	return count;
}

static const char *parse(struct reading *reading, struct span text)
{
	while (reading->is_inside ? text.length : span_trim(text).length) {
		struct json_object *record =
			json_tokener_parse_ex(reading->tokener, text.start, (int)text.length);
		enum json_tokener_error error = json_tokener_get_error(reading->tokener);
		size_t used = json_tokener_get_parse_end(reading->tokener);

		reading->is_inside = error == json_tokener_continue;
		reading->line += count_lines((struct span){ text.start, used });
		if (error != json_tokener_success && !reading->is_inside)
			return need(arena_printf(&reading->arena, "line %zu is not JSON: %s",
						 reading->line, json_tokener_error_desc(error)));
		if (reading->is_inside)
			return NULL;
		if (record)
			append(&reading->arena, &reading->records, record);
		if (record_fault(record))
			return record_fault(record);
		text = span_skip(text, used);
	}
	reading->line += count_lines(text);
	return NULL;
}

static const char *parse_stream(struct reading *reading, FILE *in)
{
	char chunk[CHUNK_SIZE];
	const char *fault = NULL;
	size_t total = 0;

	for (size_t size; !fault && (size = fread(chunk, 1, sizeof(chunk), in)); total += size) {
		struct span text = { chunk, size };

		if (memchr(chunk, '\0', size))
			return "it is not UTF-8 text";
		if (total >> 20 >= MAX_FILE_MB)
			return "it is past the limit of 128 MB";
		fault = parse(reading, total ? text : span_without_mark(text));
	}
	if (fault || ferror(in))
		return fault ? fault : strerror(errno);
	return reading->is_inside	? "it is cut short"
	       : reading->records.count ? NULL
					: "it is empty";
}

static void leave_out(struct report *report, const char *path, const char *fault)
{
	append(&report->arena, &report->damaged,
	       need(arena_printf(&report->arena, "%s: %s", path, fault)));
}

static void read_file(struct report *report, const char *path, const struct stat *file)
{
	struct reading reading = { need(json_tokener_new()), .line = 1 };
	FILE *in = file->st_size >> 20 < MAX_FILE_MB ? fopen(path, "re") : NULL;
	const char *fault = in					? parse_stream(&reading, in)
			    : file->st_size >> 20 < MAX_FILE_MB ? strerror(errno)
								: "it is past the limit of 128 MB";

	if (fault)
		leave_out(report, path, fault);
	else
		report_add_records(report, &reading.records, path);
	if (in)
		fclose(in);
	EACH(struct json_object, record, &reading.records)
		json_object_put(record);
	json_tokener_free(reading.tokener);
	arena_free(&reading.arena);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* A file that is named twice, or linked to, would be counted twice. */
static bool is_new(struct report *report, const struct stat *file)
{
	uint64_t key[] = { file->st_dev, file->st_ino };

	return !(*map_at(&report->arena, &report->seen,
			 (struct span){ (const char *)key, sizeof(key) }))++;
}

/* In a folder, only *.json is read, and nothing hidden. */
static void visit(struct report *report, FTS *walk, FTSENT *entry)
{
	const char *ending = strrchr(entry->fts_name, '.');
	bool is_named = entry->fts_level == FTS_ROOTLEVEL;

	if (!is_named && entry->fts_name[0] == '.')
		fts_set(walk, entry, FTS_SKIP);
	else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS ||
		 entry->fts_info == FTS_ERR)
		leave_out(report, entry->fts_path, strerror(entry->fts_errno));
	else if (is_named ? !S_ISDIR(entry->fts_statp->st_mode)
			  : entry->fts_info == FTS_F && ending && span_is(span_of(ending), ".json"))
		if (is_new(report, entry->fts_statp))
			read_file(report, entry->fts_path, entry->fts_statp);
}

int report_read(struct cli *cli, struct report *report, const char *const *paths)
{
	report_start(report);
	const char *const *path = paths;

	do {
		FTS *walk = fts_open((char *[]){ (char *)*path, NULL }, FTS_LOGICAL, compare_names);

		if (!walk) {
			leave_out(report, *path, strerror(errno));
			continue;
		}
		for (FTSENT *entry; (entry = fts_read(walk));)
			visit(report, walk, entry);
		fts_close(walk);
	} while (*++path);
	EACH(const char, damage, &report->damaged)
		cli_note("left out", damage, NULL);
	EACH(const struct quantity, quantity, &report->quantities)
		if (quantity->is_narrowed)
			report_note(report, "%s was counted at user level alone%s", quantity->name,
				    quantity->is_wide ? " in some files" : "");
	if (report->process_count)
		return EXIT_DONE;
	error_set(&cli->err, TALLY_ERR_FILE, "there is no report that can be read in %.*s%s",
		  SPAN_ARGS(span_of(paths[0])), paths[1] ? " or the others" : "");
	error_hint(
		&cli->err,
		"run a program that has regions with TALLY_OUTPUT=FOLDER, or `tally stat --json -o FILE.json`");
	return cli_fail(cli);
}
