#include "base/checksum.h"

#include <string.h>

uint64_t checksum_of(const void *bytes, size_t size)
{
	const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
	const unsigned char *next = bytes;
	uint64_t sum = size;
	uint64_t word;

	for (; size >= sizeof(word); size -= sizeof(word), next += sizeof(word)) {
		memcpy(&word, next, sizeof(word));
		sum = (sum << 23 | sum >> 41) + word * odd;
	}
	for (; size; size--)
		sum = (sum ^ *next++) * odd;
	return sum;
}
