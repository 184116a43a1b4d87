#include "verify/loops.h"

#if HAS_LOOPS && defined(__aarch64__)
#include <endian.h>
#include <sys/prctl.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of one string */
/* clang-format off */
#define LOOP(body) ".p2align 6\n1:\n" body "subs %[n], %[n], 1\n b.ne 1b\n"

#define NEXT_RANDOM "mul %[seed], %[seed], %[multiplier]\n add %[seed], %[seed], 1\n"
#define NEXT_STEP NEXT_RANDOM "and x9, %[mask], %[seed], lsr 32\n add x9, x9, %[base]\n"
#define WALK(text, walk) \
	__asm__ volatile(text \
		: [n] "+&r"(n), [seed] "+&r"((walk)->seed) \
		: [multiplier] "r"(RANDOM_MULTIPLIER), [mask] "r"((walk)->mask), [base] "r"((walk)->base) \
		: "x9", "x30", "cc", "memory")

void loop_additions(uint64_t n)
{
	uint64_t sum = n;

	__asm__ volatile(LOOP(".rept 32\n add %[sum], %[sum], %[term]\n .endr\n")
		: [n] "+&r"(n), [sum] "+&r"(sum) : [term] "r"(RANDOM_MULTIPLIER) : "cc");
}

/* `hint 34` is `bti c`, which older assemblers cannot name. */
void loop_branches(uint64_t n)
{
	__asm__ volatile(
		"adr x9, 3f\n b 4f\n"
		"3: hint 34\n ret\n"
		"4:\n"
		LOOP(".rept 2\n cmp %[n], 0\n b.ne 2f\n brk 0\n .p2align 4\n 2:\n .endr\n"
		     ".rept 4\n cmp %[n], 0\n b.eq 5f\n .endr\n"
		     "b 2f\n 5: brk 0\n .p2align 4\n 2:\n"
		     "bl 3b\n"
		     "blr x9\n")
		: [n] "+&r"(n) : : "x9", "x30", "cc");
}

void loop_coin_tosses(uint64_t n, uint64_t *seed)
{
	__asm__ volatile(
		LOOP(NEXT_RANDOM "cmp %[seed], 0\n b.mi 2f\n .rept 8\n add x9, x9, %[n]\n .endr\n 2:\n")
		: [n] "+&r"(n), [seed] "+&r"(*seed) : [multiplier] "r"(RANDOM_MULTIPLIER) : "x9", "cc");
}

void loop_loads_and_stores(uint64_t n, void *memory)
{
	__asm__ volatile(
		LOOP(".irp at, 0, 64, 128, 192, 256, 320\n ldr x9, [%[memory], \\at]\n .endr\n"
		     ".irp at, 384, 448\n str %[n], [%[memory], \\at]\n .endr\n")
		: [n] "+&r"(n) : [memory] "r"(memory) : "x9", "cc", "memory");
}

void loop_random_loads(uint64_t n, struct walk *walk)
{
	WALK(LOOP(NEXT_STEP "ldr x9, [x9]\n add %[seed], %[seed], x9\n"), walk);
}

void loop_flush(uint64_t n, struct walk walk)
{
	WALK(LOOP(NEXT_STEP "dc civac, x9\n") "dsb sy\n", &walk);
}

void loop_random_calls(uint64_t n, struct walk *walk)
{
	WALK(LOOP(NEXT_STEP "blr x9\n"), walk);
}

/* ret, twice to fill the word. Instructions are little-endian whatever the data are. */
uint64_t loop_stub(void)
{
	return htole64(UINT64_C(0xd65f03c0d65f03c0));
}

/* All operands start at 1, so that no result is rounded or raises an exception. */
#define ON(registers, instruction) ".irp r, " registers "\n" instruction "\n .endr\n"
#define FLOATING(start, one, body) \
	__asm__ volatile(start ON("0, 1, 2, 3, 4, 5, 6, 7, 16", "fmov " one ", 1.0") LOOP(body) \
		: [n] "+&r"(n) : : "v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v16", "p0", "cc")

/* `each` is the register that the instruction changes, and `one` the one that stays 1. */
#define PLAIN(start, each, one) \
	FLOATING(start, each, ON("0, 1, 2, 3, 4", "fadd " each ", " each ", " one) \
			      ON("5, 6, 7", "fmul " each ", " each ", " one))
#define FUSED(start, each, instruction) FLOATING(start, each, ON("0, 1, 2, 3, 4, 5, 6, 7", instruction))
#define START_SVE ".arch_extension sve\n ptrue p0.b\n"

/* `size` is the letter of one element, and `lanes` the arrangement of 128 bits. */
#define DEFINE_ARITHMETIC(name, size, lanes) \
	static void name##_plain(uint64_t n, enum width width) \
	{ \
		if (width == WIDTH_SCALAR) \
			PLAIN("", size "\\r", size "16"); \
		else if (width == WIDTH_128) \
			PLAIN("", "v\\r\\()." lanes, "v16." lanes); \
		else \
			PLAIN(START_SVE, "z\\r\\()." size, "z16." size); \
	} \
	static void name##_fused(uint64_t n, enum width width) \
	{ \
		if (width == WIDTH_SCALAR) \
			FUSED("", size "\\r", "fmadd " size "\\r, " size "16, " size "16, " size "\\r"); \
		else if (width == WIDTH_128) \
			FUSED("", "v\\r\\()." lanes, "fmla v\\r\\()." lanes ", v16." lanes ", v16." lanes); \
		else \
			FUSED(START_SVE, "z\\r\\()." size, \
			      "fmla z\\r\\()." size ", p0/m, z16." size ", z16." size); \
	}

DEFINE_ARITHMETIC(loop_single, "s", "4s")
DEFINE_ARITHMETIC(loop_double, "d", "2d")
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

void loop_arithmetic(uint64_t n, struct arithmetic kind)
{
	if (kind.is_double)
		(kind.is_fused ? loop_double_fused : loop_double_plain)(n, kind.width);
	else
		(kind.is_fused ? loop_single_fused : loop_single_plain)(n, kind.width);
}

void loop_divisions(uint64_t n)
{
	FLOATING("", "d\\r", ON("0, 1, 2, 3", "fdiv d\\r, d\\r, d16"));
}

void loop_square_roots(uint64_t n)
{
	FLOATING("", "d\\r", ON("0, 1, 2, 3", "fsqrt d\\r, d16"));
}

unsigned int loop_lanes(struct arithmetic kind)
{
	unsigned int element_bytes = kind.is_double ? 8 : 4;

	if (kind.width == WIDTH_SCALAR)
		return 1;
	if (kind.width == WIDTH_128)
		return 16 / element_bytes;
	int length = kind.width == WIDTH_SVE ? prctl(PR_SVE_GET_VL, 0, 0, 0, 0) : -1;

	return length < 0 ? 0 : ((unsigned int)length & PR_SVE_VL_LEN_MASK) / element_bytes;
}

double loop_reference_rate(void)
{
	uint64_t hertz;

	__asm__ volatile("mrs %0, cntfrq_el0" : "=r"(hertz));
	return (double)hertz;
}
#endif
