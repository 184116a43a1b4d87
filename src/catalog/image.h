/* Reading an image or a pack. A pack is untrusted, so every access is checked. */
#ifndef TALLY_CATALOG_IMAGE_H
#define TALLY_CATALOG_IMAGE_H

#include <stdbool.h>

#include "base/checksum.h"
#include "base/error.h"
#include "catalog/format.h"

struct section {
	const char *records;
	uint32_t count;
	uint32_t record_size;
};

struct image {
	const char *bytes;
	size_t size;
	struct section sections[SECTION_KINDS]; /* empty where the file has none of the kind */
};

/* Opens the first layer of `bytes`, which is aligned to 8: checks that its sections lie inside. */
int image_open(struct image *image, const void *bytes, size_t size, struct tally_error *err);

/* Compares checksums: of every section, or only of the small ones that every use goes through. */
int image_check(const struct image *image, bool whole, struct tally_error *err);

/* Out of range, these give a record of zeros and "", so that callers need no second check. */
const void *image_record(const struct image *image, enum section_kind kind, uint32_t index);

static inline const char *image_text(const struct image *image, image_string offset)
{
	const struct section *strings = &image->sections[SECTION_STRINGS];

	return offset < strings->count ? strings->records + offset : "";
}

static inline const struct image_header *image_header_of(const struct image *image)
{
	return (const void *)image->bytes;
}

static inline uint32_t image_count(const struct image *image, enum section_kind kind)
{
	return image->sections[kind].count;
}

/* `range` if the section holds all of it, else an empty one. */
struct image_range image_clamp(const struct image *image, enum section_kind kind,
			       struct image_range range);

#endif
