/* Counting what a call executes on x86-64 by the trap flag, which needs no PMU. */
#ifndef TALLY_SUPPORT_SINGLE_STEP_H
#define TALLY_SUPPORT_SINGLE_STEP_H

struct steps {
	long instructions; /* at user level; with a repeat prefix an instruction still counts once
			    */
	long rdpmcs, system_calls; /* among those */
};

/*
 * What `work` executes, beyond the return of an empty function. It is called several times, and
 * the shortest call is taken, since an interrupt can make it read a mapped page again.
 */
struct steps single_step(void (*work)(void *), void *argument);

#endif
