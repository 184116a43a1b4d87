/* Names are handled eight bytes at a time, since looking one up is most of an encoding's cost. */
#include "catalog/name.h"

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* The top bit of each byte of `word` that lies in low..high, which are ASCII. */
static uint64_t bytes_within(uint64_t word, unsigned int low, unsigned int high)
{
	uint64_t ascii = word & EACH_BYTE(0x7f);
	uint64_t from_low = ascii + EACH_BYTE(0x80 - low);
	uint64_t past_high = ascii + EACH_BYTE(0x7f - high);

	return from_low & ~past_high & ~word & EACH_BYTE(0x80);
}

static uint64_t fold(uint64_t word)
{
	uint64_t capitals = bytes_within(word, 'A', 'Z') >> 7;
	uint64_t colons = bytes_within(word, ':', ':') >> 7;

	return word ^ (capitals * ('a' ^ 'A')) ^ (colons * (':' ^ '.'));
}

/* The word at `offset`. The last word overlaps the one before it, so no byte beyond is read. */
static inline uint64_t word_at(const char *name, size_t length, size_t offset)
{
	uint64_t word = 0;

	if (length >= sizeof(word)) {
		size_t last = length - sizeof(word);

		memcpy(&word, name + (offset < last ? offset : last), sizeof(word));
		return word;
	}
	for (size_t i = 0; i < length; i++)
		word = word << 8 | (unsigned char)name[i];
	return word;
}

uint32_t name_hash(struct span name)
{
	uint64_t hash = name.length;

	for (size_t offset = 0; offset < name.length; offset += sizeof(uint64_t)) {
		hash = (hash ^ fold(word_at(name.start, name.length, offset))) *
		       UINT64_C(0x9e3779b97f4a7c15);
		hash ^= hash >> 32;
	}
	return (uint32_t)(hash * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

bool name_equal(const char *a, const char *b, size_t length)
{
	for (size_t offset = 0; offset < length; offset += sizeof(uint64_t)) {
		uint64_t left = word_at(a, length, offset);
		uint64_t right = word_at(b, length, offset);

		if (left != right && fold(left) != fold(right))
			return false;
	}
	return true;
}
