/*
 * Shows the checks and their workloads to the judges.
 *
 *	workload rows             name, workload and expected count, or "-" if it cannot run here
 *	workload run NAME N       runs N iterations
 *	workload step NAME N      the same, and prints each instruction's address and the walk's
 */
#include <elf.h>
#include <err.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/span.h"
#include "verify/checks.h"

static void print_row(struct span name, const struct row *row)
{
	for (enum workload each = row->first; each == row->first || each <= row->last; each++) {
		printf("%.*s\t%s\t", SPAN_ARGS(name), workload_name(each));
		if (workload_lanes(each))
			printf("%g\n", row_expectation(row, each, NULL, false).amount);
		else
			puts("-");
	}
}

static void print_rows(void)
{
	const struct check *check;
	struct span name;

	for (size_t i = 0; (check = check_at(i)); i++)
		for (struct span rest = span_of(check->names); span_word(&rest, &name);)
			for (size_t j = 0; j < MAX_ROWS && check->rows[j].first; j++)
				if (!check_is_software(check) &&
				    check->rows[j].measure <= CLOCK_RATE)
					print_row(name, &check->rows[j]);
}

static void prepare(struct stage *stage, enum workload workload, uint64_t n)
{
	struct tally_error why = TALLY_ERROR_INIT;

	if (stage_prepare(stage, workload, n, &why) != 0)
		errx(1, "%s", why.message);
}

static void follow(pid_t child)
{
	struct user_regs_struct registers;
	struct iovec place = { &registers, sizeof(registers) };
	int status;

	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		if (WSTOPSIG(status) != SIGSTOP && WSTOPSIG(status) != SIGTRAP)
			errx(1, "the workload got signal %d", WSTOPSIG(status));
		if (ptrace(PTRACE_GETREGSET, child, NT_PRSTATUS, &place) != 0)
			err(1, "cannot read the registers");
#ifdef __x86_64__
		printf("%llx %llx\n", registers.rip, registers.rax);
#else
		printf("%llx %llx\n", registers.pc, registers.regs[9]);
#endif
		ptrace(PTRACE_SINGLESTEP, child, 0, 0);
	}
	exit(!WIFEXITED(status) || WEXITSTATUS(status));
}

/* Returns in a child that the parent steps through. */
static void be_followed(void)
{
	pid_t child = fork();

	if (child < 0)
		err(1, "fork");
	if (child)
		follow(child);
	if (ptrace(PTRACE_TRACEME, 0, 0, 0) != 0)
		err(1, "ptrace");
	raise(SIGSTOP);
}

int main(int argc, char **argv)
{
	struct stage stage = { { -1, -1 } };
	enum workload workload = ADDITIONS;

	if (argc != 4) {
		print_rows();
		return 0;
	}
	uint64_t n = strtoull(argv[3], NULL, 10);

	while (strcmp(workload_name(workload), argv[2]) != 0)
		if (++workload == WORKLOAD_COUNT)
			errx(1, "there is no workload '%s'", argv[2]);
	/* The first time maps the memory, which is too long to step through. */
	prepare(&stage, workload, 1);
	if (strcmp(argv[1], "step") == 0)
		be_followed();
	prepare(&stage, workload, n);
	stage_run(&stage, workload, n);
	_exit(0);
}
