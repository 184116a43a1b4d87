#include "catalog/cpu_id.h"

#include <inttypes.h>

#include "base/number.h"

struct cpu_id cpu_id_from_midr(uint64_t midr)
{
	uint64_t release = (midr >> 16 & 0xf0) | (midr & 0xf);

	return (struct cpu_id){ "arm", { midr >> 24 & 0xff, midr >> 4 & 0xfff, release }, 3 };
}

/* A MIDR or a PVR. Only a MIDR is padded to 64 bits or has a top byte, its implementer. */
static bool parse_register(struct span text, struct cpu_id *id)
{
	uint64_t value;

	if (!number_parse(text, &value) || value > UINT32_MAX)
		return false;
	if (text.length > strlen("0x12345678") || value >> 24)
		*id = cpu_id_from_midr(value);
	else
		*id = (struct cpu_id){ "power", { value >> 16, value & 0xffff }, 2 };
	return true;
}

static bool parse_riscv(struct span text, struct cpu_id *id)
{
	struct span part;

	*id = (struct cpu_id){ .vendor = "riscv" };
	while (span_split(&text, '-', &part))
		if (id->known == ID_PARTS || !number_parse(part, &id->part[id->known++]))
			return false;
	return true;
}

static bool parse_s390(struct span text, struct cpu_id *id)
{
	struct span type;

	*id = (struct cpu_id){ .vendor = "s390", .known = 1 };
	text = span_skip(text, strlen("IBM,"));
	return span_split(&text, ',', &type) && number_parse_base(type, 10, &id->part[0]);
}

static bool parse_x86(struct span text, struct cpu_id *id)
{
	struct span part;

	*id = (struct cpu_id){ 0 };
	if (!span_split(&text, '-', &part) || !span_copy(part, id->vendor, sizeof(id->vendor)))
		return false;
	while (span_split(&text, '-', &part)) {
		unsigned int base = id->known == 0 ? 10 : 16;

		if (id->known == ID_PARTS || !number_parse_base(part, base, &id->part[id->known++]))
			return false;
	}
	return id->known >= 2;
}

bool cpu_id_parse(struct span text, struct cpu_id *id)
{
	if (span_starts_with(text, "IBM,"))
		return parse_s390(text, id);
	if (!span_starts_with(text, "0x"))
		return parse_x86(text, id);
	if (memchr(text.start, '-', text.length))
		return parse_riscv(text, id);
	return parse_register(text, id);
}

void cpu_id_format(const struct cpu_id *id, struct text *text)
{
	const uint64_t *part = id->part;

	if (strcmp(id->vendor, "arm") == 0) {
		text_printf(text, "0x%016" PRIx64,
			    part[0] << 24 | (part[2] & 0xf0) << 16 | 0xf0000 | part[1] << 4 |
				    (part[2] & 0xf));
	} else if (strcmp(id->vendor, "power") == 0) {
		text_printf(text, "0x%08" PRIx64, part[0] << 16 | part[1]);
	} else if (strcmp(id->vendor, "riscv") == 0) {
		text_printf(text, "0x%" PRIx64 "-0x%" PRIx64 "-0x%" PRIx64, part[0], part[1],
			    part[2]);
	} else if (strcmp(id->vendor, "s390") == 0) {
		text_printf(text, "IBM,%" PRIu64, part[0]);
	} else {
		text_printf(text, "%s-%" PRIu64 "-%" PRIX64, id->vendor, part[0], part[1]);
		if (id->known > 2)
			text_printf(text, "-%" PRIX64, part[2]);
	}
}
