#include "verify/loops.h"

#if HAS_LOOPS && defined(__x86_64__)
#include <cpuid.h>

#include "host/shape.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are pieces of one string */
/* clang-format off */
#define LOOP(body) ".p2align 6\n1:\n" body "dec %[n]\n jnz 1b\n"

#define NEXT_RANDOM "imul %[multiplier], %[seed]\n inc %[seed]\n"
#define NEXT_STEP NEXT_RANDOM "mov %[seed], %%rax\n shr $32, %%rax\n and %[mask], %%rax\n add %[base], %%rax\n"
#define WALK(text, walk) \
	__asm__ volatile(text \
		: [n] "+&r"(n), [seed] "+&r"((walk)->seed) \
		: [multiplier] "r"(RANDOM_MULTIPLIER), [mask] "r"((walk)->mask), [base] "r"((walk)->base) \
		: "rax", "cc", "memory")

/* A call would overwrite what the compiler may keep below the stack pointer. */
#define PAST_RED_ZONE(text) "sub $128, %%rsp\n" text "add $128, %%rsp\n"

/* Of two registers, since some cores add constants while renaming, in no time. */
void loop_additions(uint64_t n)
{
	uint64_t sum = n;

	__asm__ volatile(LOOP(".rept 32\n add %[term], %[sum]\n .endr\n")
		: [n] "+&r"(n), [sum] "+&r"(sum) : [term] "r"(RANDOM_MULTIPLIER) : "cc");
}

void loop_branches(uint64_t n)
{
	__asm__ volatile(
		"lea 3f(%%rip), %%rax\n jmp 4f\n"
		"3: endbr64\n ret\n"
		"4:\n"
		PAST_RED_ZONE(LOOP(
			".rept 2\n test %[n], %[n]\n jnz 2f\n ud2\n .p2align 4\n 2:\n .endr\n"
			".rept 4\n test %[n], %[n]\n jz 5f\n .endr\n"
			"jmp 2f\n 5: ud2\n .p2align 4\n 2:\n"
			"call 3b\n"
			"call *%%rax\n"))
		: [n] "+&r"(n) : : "rax", "cc", "memory");
}

void loop_coin_tosses(uint64_t n, uint64_t *seed)
{
	__asm__ volatile(
		LOOP(NEXT_RANDOM "test %[seed], %[seed]\n js 2f\n .rept 8\n add %[n], %%rax\n .endr\n 2:\n")
		: [n] "+&r"(n), [seed] "+&r"(*seed) : [multiplier] "r"(RANDOM_MULTIPLIER) : "rax", "cc");
}

void loop_loads_and_stores(uint64_t n, void *memory)
{
	__asm__ volatile(
		LOOP(".irp at, 0, 64, 128, 192, 256, 320\n mov \\at(%[memory]), %%rax\n .endr\n"
		     ".irp at, 384, 448\n mov %[n], \\at(%[memory])\n .endr\n")
		: [n] "+&r"(n) : [memory] "r"(memory) : "rax", "cc", "memory");
}

void loop_random_loads(uint64_t n, struct walk *walk)
{
	WALK(LOOP(NEXT_STEP "mov (%%rax), %%rax\n add %%rax, %[seed]\n"), walk);
}

void loop_flush(uint64_t n, struct walk walk)
{
	WALK(LOOP(NEXT_STEP "clflush (%%rax)\n") "mfence\n", &walk);
}

void loop_random_calls(uint64_t n, struct walk *walk)
{
	WALK(PAST_RED_ZONE(LOOP(NEXT_STEP "call *%%rax\n")), walk);
}

/* endbr64, ret, and int3 to fill the word. */
uint64_t loop_stub(void)
{
	return UINT64_C(0xccccccc3fa1e0ff3);
}

/* All operands start at 1, so that no result is rounded or raises an exception. */
#define FLOATING(load, body, end, ones) \
	__asm__ volatile(".irp r, 0, 1, 2, 3, 4, 5, 6, 7, 8\n" load "\n .endr\n" LOOP(body) end \
		: [n] "+&r"(n) : [one] "r"(ones) \
		: "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
		  "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc", "memory")
#define ON(registers, instruction) ".irp r, " registers "\n" instruction "\n .endr\n"

#define SSE(body, ones) FLOATING("movups (%[one]), %%xmm\\r", body, "", ones)
#define SSE_PLAIN(type, ones) \
	SSE(ON("0, 1, 2, 3, 4", "add" type " %%xmm8, %%xmm\\r") \
	    ON("5, 6, 7", "mul" type " %%xmm8, %%xmm\\r"), ones)

#define AVX(reg, body, ones) FLOATING("vmovups (%[one]), %%" reg "\\r", body, "vzeroupper\n", ones)
#define AVX_OPERANDS(reg) " %%" reg "8, %%" reg "\\r, %%" reg "\\r"
#define AVX_PLAIN(type, reg, ones) \
	AVX(reg, ON("0, 1, 2, 3, 4", "vadd" type AVX_OPERANDS(reg)) \
		 ON("5, 6, 7", "vmul" type AVX_OPERANDS(reg)), ones)
#define AVX_FUSED(type, reg, ones) \
	AVX(reg, ON("0, 1, 2, 3, 4, 5, 6, 7", \
		    "vfmadd231" type " %%" reg "8, %%" reg "8, %%" reg "\\r"), ones)

/* `precision` is the last letter of the instructions. */
#define DEFINE_ARITHMETIC(name, precision, ones) \
	static void name##_plain(uint64_t n, enum width width) \
	{ \
		if (width == WIDTH_SCALAR) \
			SSE_PLAIN("s" precision, ones); \
		else if (width == WIDTH_128) \
			SSE_PLAIN("p" precision, ones); \
		else if (width == WIDTH_256) \
			AVX_PLAIN("p" precision, "ymm", ones); \
		else \
			AVX_PLAIN("p" precision, "zmm", ones); \
	} \
	static void name##_fused(uint64_t n, enum width width) \
	{ \
		if (width == WIDTH_SCALAR) \
			AVX_FUSED("s" precision, "xmm", ones); \
		else if (width == WIDTH_128) \
			AVX_FUSED("p" precision, "xmm", ones); \
		else if (width == WIDTH_256) \
			AVX_FUSED("p" precision, "ymm", ones); \
		else \
			AVX_FUSED("p" precision, "zmm", ones); \
	}

static const float single_ones[16] = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 };
static const double double_ones[8] = { 1, 1, 1, 1, 1, 1, 1, 1 };

DEFINE_ARITHMETIC(loop_single, "s", single_ones)
DEFINE_ARITHMETIC(loop_double, "d", double_ones)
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
	SSE(ON("0, 1, 2, 3", "divsd %%xmm8, %%xmm\\r"), double_ones);
}

void loop_square_roots(uint64_t n)
{
	SSE(ON("0, 1, 2, 3", "sqrtsd %%xmm8, %%xmm\\r"), double_ones);
}

/* The registers that the kernel must save, as bits of XCR0. */
#define AVX_STATE 0x06U
#define AVX512_STATE 0xe6U

static bool kernel_saves(unsigned int state)
{
	unsigned int low, high;

	__asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
	return (low & state) == state;
}

/* __builtin_cpu_supports() would give the library a constructor. */
static bool cpu_has(struct arithmetic kind)
{
	unsigned int a, b, c, d;

	if (kind.width <= WIDTH_128 && !kind.is_fused)
		return true;
	__cpuid(1, a, b, c, d);
	if (!(c & bit_OSXSAVE) || !(c & bit_AVX) || !kernel_saves(AVX_STATE))
		return false;
	if (kind.width <= WIDTH_256)
		return !kind.is_fused || (c & bit_FMA);
	return kind.width == WIDTH_512 && __get_cpuid_count(7, 0, &a, &b, &c, &d) &&
	       (b & bit_AVX512F) && kernel_saves(AVX512_STATE);
}

unsigned int loop_lanes(struct arithmetic kind)
{
	if (!cpu_has(kind))
		return 0;
	if (kind.width == WIDTH_SCALAR)
		return 1;
	return (128U << (kind.width - WIDTH_128)) / (kind.is_double ? 64 : 32);
}

double loop_reference_rate(void)
{
	return host_tsc_frequency(&(struct host){ "" });
}
#endif
