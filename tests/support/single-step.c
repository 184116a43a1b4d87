#include "support/single-step.h"

#include <signal.h>
#include <stdbool.h>
#include <string.h>
#include <ucontext.h>
#include <x86intrin.h>

#define TRAP_FLAG 0x100ULL
#define ROUNDS 9

static struct steps taken;
static const unsigned char *next; /* the instruction at which the last trap stopped */

static bool is_instruction(const unsigned char *code, unsigned char after_escape)
{
	return code[0] == 0x0f && code[1] == after_escape;
}

static void on_trap(int signal, siginfo_t *info, void *context)
{
	const unsigned char *executed = next;

	(void)signal;
	(void)info;
	memcpy(&next, &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP], sizeof(next));
	if (!executed || executed == next)
		return;
	bool is_rdpmc = is_instruction(executed, 0x33);
	bool is_system_call = is_instruction(executed, 0x05);

	taken.instructions++;
	taken.rdpmcs += is_rdpmc;
	taken.system_calls += is_system_call;
	/* Where a hypervisor or the kernel finishes one of these, the trap comes one step late. */
	if ((is_rdpmc || is_system_call) && next != executed + 2)
		taken.instructions++;
}

static __attribute__((noinline)) struct steps step_once(void (*work)(void *), void *argument)
{
	taken = (struct steps){ 0 };
	next = NULL;
	/* Keeps the call indirect, whatever the compiler knows of `work`. */
	__asm__ volatile("" : "+r"(work) : : "memory");
	__writeeflags(__readeflags() | TRAP_FLAG);
	work(argument);
	__writeeflags(__readeflags() & ~TRAP_FLAG);
	__asm__ volatile("" : : : "memory");
	return taken;
}

static void do_nothing(void *argument)
{
	(void)argument;
}

struct steps single_step(void (*work)(void *), void *argument)
{
	struct sigaction ours = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };
	struct sigaction before;

	/* The first call also binds symbols. */
	work(argument);
	sigaction(SIGTRAP, &ours, &before);
	struct steps shortest = step_once(work, argument);

	for (int i = 1; i < ROUNDS; i++) {
		struct steps steps = step_once(work, argument);

		if (steps.instructions < shortest.instructions)
			shortest = steps;
	}
	shortest.instructions -= step_once(do_nothing, NULL).instructions;
	sigaction(SIGTRAP, &before, NULL);
	return shortest;
}
