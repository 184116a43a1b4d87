/* A workload whose instruction count is known. */
#ifndef TALLY_SUPPORT_SPIN_H
#define TALLY_SUPPORT_SPIN_H

#include <stdint.h>

/* On arm64 and x86-64, retires two instructions a pass. `passes` must not be 0. */
static inline __attribute__((always_inline)) void spin(uint64_t passes)
{
#if defined(__aarch64__)
	__asm__ volatile("1: subs %0, %0, #1\n\tb.ne 1b" : "+r"(passes) : : "cc", "memory");
#elif defined(__x86_64__)
	__asm__ volatile("1: dec %0\n\tjnz 1b" : "+r"(passes) : : "cc", "memory");
#else
	while (--passes)
		__asm__ volatile("" : : : "memory");
#endif
}

#endif
