/* A CPU's identifier as numbers, so that padding and letter case cannot matter. */
#ifndef TALLY_CATALOG_CPU_ID_H
#define TALLY_CATALOG_CPU_ID_H

#include "base/text.h"
#include "catalog/format.h"

/*
 * vendor                 parts                                      as text
 * GenuineIntel and such  family, model, stepping                    GenuineIntel-6-55-4
 * arm                    implementer, part, variant * 16 + revision 0x00000000410fd0c0
 * power                  version, revision                          0x004e1203
 * riscv                  mvendorid, marchid, mimpid                 0x5b7-0x0-0x0
 * s390                   machine type                               IBM,3931,704,A01,3.7,002f
 */
struct cpu_id {
	char vendor[16];
	uint64_t part[ID_PARTS];
	unsigned int known; /* how many of the parts were given */
};

bool cpu_id_parse(struct span text, struct cpu_id *id);
void cpu_id_format(const struct cpu_id *id, struct text *text);
struct cpu_id cpu_id_from_midr(uint64_t midr);

#endif
