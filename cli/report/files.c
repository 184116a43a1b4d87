/* Finding the files. */
#include <errno.h>
#include <fts.h>
#include <sys/stat.h>

#include "cli/report/report.h"

static void leave_out(struct report *report, const char *path, const char *fault)
{
	append(&report->arena, &report->damaged,
	       need(arena_printf(&report->arena, "%s: %s", path, fault)));
}

static void read_file(struct report *report, const char *path, const struct stat *file)
{
	struct arena arena = { 0 };
	struct list records = { 0 };
	const char *fault = records_load(path, file, &arena, &records);

	if (fault)
		leave_out(report, path, fault);
	else
		report_add_records(report, &records, path);
	records_free(&records);
	arena_free(&arena);
}

static int compare_names(const FTSENT **a, const FTSENT **b)
{
	return strverscmp((*a)->fts_name, (*b)->fts_name);
}

/* A file that is named twice, or linked to, would be counted twice. */
static bool is_new(struct report *report, const struct stat *file)
{
	uint64_t key[] = { file->st_dev, file->st_ino };

	return !(*map_at(&report->arena, &report->files,
			 (struct span){ (const char *)key, sizeof(key) }))++;
}

bool is_json_name(const char *path)
{
	const char *ending = strrchr(path, '.');

	return ending && span_is(span_of(ending), ".json");
}

/* A link that leads nowhere is taken too, so that it is named as missing. */
static bool looks_like_report(const FTSENT *entry)
{
	return (entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE) &&
	       is_json_name(entry->fts_name);
}

/* In a folder, only *.json is read, and nothing hidden. */
static void visit(struct report *report, FTS *walk, FTSENT *entry)
{
	bool is_named = entry->fts_level == FTS_ROOTLEVEL;

	if (!is_named && entry->fts_name[0] == '.')
		fts_set(walk, entry, FTS_SKIP);
	else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS ||
		 entry->fts_info == FTS_ERR)
		leave_out(report, entry->fts_path, strerror(entry->fts_errno));
	else if (is_named ? !S_ISDIR(entry->fts_statp->st_mode) : looks_like_report(entry))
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
	if (report->process_count > 1 && !report->has_ranks)
		report_note(report,
			    "%zu processes are added up; if they are separate runs, name one file, "
			    "or compare two with --diff",
			    report->process_count);
	if (report->process_count)
		return EXIT_DONE;
	/* A script that reads the JSON does not see the notes. */
	const char *cause = cli->json && report->damaged.count ? report->damaged.items[0] : "";

	error_set(&cli->err, TALLY_ERR_FILE, "there is no report that can be read in %.*s%s%s%s",
		  SPAN_ARGS(span_of(paths[0])), paths[1] ? " or the others" : "",
		  cause[0] ? "; " : "", cause);
	error_hint(
		&cli->err,
		"run a program that has regions with TALLY_OUTPUT=FOLDER, or `tally stat --json -o FILE.json`");
	return cli_fail(cli);
}
