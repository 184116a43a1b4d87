/* A whole program of exactly 2,000,005 instructions: 2, then a million passes of 2, then 3. */
	.text
	.globl	_start
_start:
	movz	x0, #(1000000 & 0xffff)
	movk	x0, #(1000000 >> 16), lsl #16
1:	subs	x0, x0, #1
	b.ne	1b
	mov	x0, #0
	mov	x8, #93 /* exit */
	svc	#0

	.section .note.GNU-stack, "", %progbits
