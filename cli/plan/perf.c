/* A plan as perf's -e argument. Events are given by their codes, which no perf can lack. */
#include <inttypes.h>
#include <linux/perf_event.h>

#include "base/bits.h"
#include "cli/plan/print.h"

/* perf takes few characters in a name, and the shell's quotes rule out its own. */
static void print_label(const char *name)
{
	fputs(ascii_is_digit(name[0]) ? "name=_" : "name=", stdout);
	for (; *name; name++) {
		char lower = ascii_lower(*name);
		bool is_plain =
			(lower >= 'a' && lower <= 'z') || ascii_is_digit(lower) || lower == '.';

		putchar(is_plain ? *name : '_');
	}
}

static void print_letters(const struct tally_encoding *encoding)
{
	if (encoding->exclude_user || encoding->exclude_kernel || encoding->exclude_hv)
		printf("%s%s%s", encoding->exclude_user ? "" : "u",
		       encoding->exclude_kernel ? "" : "k", encoding->exclude_hv ? "" : "h");
	printf("%s%s%s%.*s%s%s", encoding->exclude_idle ? "I" : "",
	       encoding->exclude_host ? "G" : "", encoding->exclude_guest ? "H" : "",
	       encoding->precise_ip, "ppp", encoding->pinned ? "D" : "",
	       encoding->exclusive ? "e" : "");
}

static void print_code(const struct tally_member *member)
{
	const struct tally_encoding *encoding = member->encoding;
	/* On Arm and IBM Z the raw type reaches the only core PMU, whatever it is called. */
	bool is_raw = encoding->type == PERF_TYPE_RAW &&
		      !span_starts_with(span_of(encoding->pmu), "cpu_");

	if (is_raw)
		printf("r%" PRIx64 "/", encoding->config[0]);
	else
		printf("%s/config=0x%" PRIx64 ",", encoding->pmu, encoding->config[0]);
	for (unsigned int word = 1; word < CONFIG_WORDS; word++)
		if (encoding->config[word])
			printf("%s=0x%" PRIx64 ",", bits_word_name(word), encoding->config[word]);
	if (encoding->period || encoding->frequency)
		printf("%s=%" PRIu64 ",", encoding->period ? "period" : "freq",
		       encoding->period ? encoding->period : encoding->frequency);
	print_label(member->event->name);
	putchar('/');
	print_letters(encoding);
}

static void print_member(struct cli *cli, const struct tally_member *member)
{
	const struct tally_encoding *encoding = member->encoding;
	const struct tally_explanation *explanation = NULL;
	bool is_generic =
		encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE;

	tally_encoding_explain(cli->context, encoding, &explanation, NULL);
	/* These have the same name in every perf. */
	if (is_generic || (explanation && (explanation->kind == TALLY_PMU_KERNEL ||
					   (explanation->entry &&
					    strcmp(explanation->entry->pmu, encoding->pmu) != 0 &&
					    explanation->kind == TALLY_PMU_CORE))))
		for (const char *next = encoding->canonical; *next; next++)
			fputs(*next == '\'' ? "'\\''" : (char[]){ *next, '\0' }, stdout);
	else
		print_code(member);
	tally_explanation_free(explanation);
}

void plan_print_perf(struct cli *cli, const struct tally_plan *plan)
{
	const char *joint = "-e '{";

	for (size_t pass = 0; pass < plan->pass_count; pass++) {
		for (const struct tally_group *const *group = plan->passes[pass]->groups; *group;
		     group++) {
			for (size_t i = 0; i < (*group)->member_count; i++) {
				fputs(i ? "," : joint, stdout);
				print_member(cli, (*group)->members[i]);
			}
			joint = "},{";
		}
	}
	puts("}'");
}
