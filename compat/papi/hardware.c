/* The machine, as PAPI_get_hardware_info() and the component sysdetect tell of it. */
#include "base/number.h"
#include "library.h"

#define MAX_NODES 1024

static const struct vendor {
	char id[16]; /* CPUID's, or what PAPI calls an Arm implementer */
	int code;
} vendors[] = {
	{ "GenuineIntel", PAPI_VENDOR_INTEL },
	{ "AuthenticAMD", PAPI_VENDOR_AMD },
	{ "HygonGenuine", PAPI_VENDOR_AMD },
	{ "ARM_ARM", PAPI_VENDOR_ARM_ARM },
	{ "ARM_BROADCOM", PAPI_VENDOR_ARM_BROADCOM },
	{ "ARM_CAVIUM", PAPI_VENDOR_ARM_CAVIUM },
	{ "ARM_FUJITSU", PAPI_VENDOR_ARM_FUJITSU },
	{ "ARM_HISILICON", PAPI_VENDOR_ARM_HISILICON },
	{ "ARM_APM", PAPI_VENDOR_ARM_APM },
	{ "ARM_QUALCOMM", PAPI_VENDOR_ARM_QUALCOMM },
};

static void describe_vendor(const struct hardware *hardware, PAPI_hw_info_t *info)
{
	info->vendor = hardware->implementer ? PAPI_VENDOR_ARM : PAPI_VENDOR_UNKNOWN;
	COPY(info->vendor_string, hardware->implementer ? "ARM" : hardware->vendor);
	for (const struct vendor *vendor = vendors; vendor < vendors + COUNT_OF(vendors);
	     vendor++) {
		if (vendor->code != hardware->implementer &&
		    strcmp(vendor->id, hardware->vendor) != 0)
			continue;
		info->vendor = vendor->code;
		COPY(info->vendor_string, vendor->id);
	}
}

/* NULL for a level that PAPI has no room for. */
static PAPI_mh_level_t *level_of(const struct store *store, PAPI_mh_info_t *memory)
{
	if (store->level < 1 || store->level > PAPI_MAX_MEM_HIERARCHY_LEVELS)
		return NULL;
	if (store->level > memory->levels)
		memory->levels = store->level;
	return &memory->level[store->level - 1];
}

static void describe_memory(const struct hardware *hardware, PAPI_mh_info_t *memory)
{
	size_t caches[PAPI_MAX_MEM_HIERARCHY_LEVELS + 1] = { 0 };
	size_t tlbs[PAPI_MAX_MEM_HIERARCHY_LEVELS + 1] = { 0 };

	/* The bits of `holds` are PAPI's types. */
	for (size_t i = 0; i < hardware->caches.count; i++) {
		const struct store *cache = &hardware->caches.items[i];
		PAPI_mh_level_t *level = level_of(cache, memory);
		int64_t size = (int64_t)cache->entries * cache->entry_bytes;

		if (level && caches[cache->level] < PAPI_MH_MAX_LEVELS)
			level->cache[caches[cache->level]++] = (PAPI_mh_cache_info_t){
				(int)cache->holds, size < INT_MAX ? (int)size : INT_MAX,
				cache->entry_bytes, cache->entries, cache->ways
			};
	}
	for (size_t i = 0; i < hardware->tlbs.count; i++) {
		const struct store *tlb = &hardware->tlbs.items[i];
		PAPI_mh_level_t *level = level_of(tlb, memory);

		if (level && tlbs[tlb->level] < PAPI_MH_MAX_LEVELS)
			level->tlb[tlbs[tlb->level]++] = (PAPI_mh_tlb_info_t){
				(int)tlb->holds, tlb->entries, tlb->entry_bytes,
				tlb->ways == tlb->entries ? SHRT_MAX : tlb->ways
			};
	}
}

const PAPI_hw_info_t *hardware_info(void)
{
	struct hardware hardware;

	if (library->hardware)
		return library->hardware;
	PAPI_hw_info_t *info = library->hardware = arena_new(&library->arena, PAPI_hw_info_t, 1);

	if (!info)
		return NULL;
	tallypriv_context_hardware(library->context, &hardware);
	if (!hardware.max_mhz)
		hardware.max_mhz = hardware.min_mhz = ASSUMED_MHZ;
	*info = (PAPI_hw_info_t){
		.ncpu = (hardware.cpus + hardware.nodes - 1) / hardware.nodes,
		.threads = hardware.threads_per_core,
		.cores = (hardware.cpus / hardware.sockets + hardware.threads_per_core - 1) /
			 hardware.threads_per_core,
		.sockets = hardware.sockets,
		.nnodes = hardware.nodes,
		.totalcpus = hardware.cpus,
		.model = hardware.model,
		.revision = (float)hardware.stepping,
		.cpuid_family = hardware.family,
		.cpuid_model = hardware.model,
		.cpuid_stepping = hardware.implementer ? hardware.variant : hardware.stepping,
		.cpu_max_mhz = hardware.max_mhz,
		.cpu_min_mhz = hardware.min_mhz,
		.virtualized = hardware.is_virtual,
		.mhz = (float)hardware.max_mhz,
		.clock_mhz = hardware.max_mhz,
	};
	describe_vendor(&hardware, info);
	describe_memory(&hardware, &info->mem_hierarchy);
	COPY(info->model_string, hardware.model_name);
	COPY(info->virtual_vendor_string, hardware.hypervisor);
	return info;
}

const PAPI_hw_info_t *PAPI_get_hardware_info(void)
{
	LOCK();
	return library ? hardware_info() : NULL;
}

/* The one kind of device is the CPU. Calls give it and the end by turns, as a loop expects. */
int PAPI_enum_dev_type(int types, void **handle)
{
	static _Thread_local bool was_given;

	ENTER();
	if (component_is_disabled(SYSDETECT))
		return refuse(PAPI_ECMP_DISABLED);
	if (!handle)
		return refuse(PAPI_EINVAL);
	was_given = types == PAPI_DEV_TYPE_ENUM__FIRST ||
		    (!was_given && (types & PAPI_DEV_TYPE_ENUM__CPU));
	*handle = was_given ? (void *)hardware_info() : NULL;
	return *handle ? PAPI_OK : refuse(PAPI_EINVAL);
}

int PAPI_get_dev_type_attr(void *handle, PAPI_dev_type_attr_e attribute, void *value)
{
	ENTER();
	if (!handle || handle != library->hardware || !value)
		return refuse(PAPI_EINVAL);
	if (attribute == PAPI_DEV_TYPE_ATTR__INT_PAPI_ID)
		*(int *)value = PAPI_DEV_TYPE_ID__CPU;
	else if (attribute == PAPI_DEV_TYPE_ATTR__INT_VENDOR_ID)
		*(int *)value = library->hardware->vendor;
	else if (attribute == PAPI_DEV_TYPE_ATTR__INT_COUNT)
		*(int *)value = 1;
	else if (attribute == PAPI_DEV_TYPE_ATTR__CHAR_NAME)
		*(const char **)value = library->hardware->vendor_string;
	else if (attribute == PAPI_DEV_TYPE_ATTR__CHAR_STATUS)
		*(const char **)value = "Present";
	else
		return refuse(PAPI_ENOSUPP);
	return PAPI_OK;
}

/* The attributes go through L1I, L1D, L2 and L3 for each of a cache's four figures. */
static int cache_figure(const PAPI_mh_info_t *memory, int number)
{
	int which = number % 4;
	const PAPI_mh_cache_info_t *cache = memory->level[which ? which - 1 : 0].cache;

	for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++, cache++) {
		int figures[] = { cache->size, cache->line_size, cache->num_lines,
				  cache->associativity };

		if (cache->type & (which ? PAPI_MH_TYPE_DATA : PAPI_MH_TYPE_INST))
			return figures[number / 4];
	}
	return 0;
}

struct node {
	int megabytes, cpu_count;
	bool has_cpu;
};

static bool read_node(int number, int cpu, struct node *node)
{
	char cpus[4096];
	uint64_t memory;
	uint64_t first;
	uint64_t last;

	if (!tallypriv_context_node(library->context, number, &memory, cpus, sizeof(cpus)))
		return false;
	*node = (struct node){ (int)(memory >> 20) };
	for (struct span list = span_of(cpus); number_next_range(&list, &first, &last) > 0;) {
		node->cpu_count += (int)(last - first + 1);
		node->has_cpu |= first <= (uint64_t)cpu && (uint64_t)cpu <= last;
	}
	return true;
}

/* Returns it, or an error. */
static int node_figure(PAPI_dev_attr_e attribute, int id)
{
	struct node node;

	if (attribute == PAPI_DEV_ATTR__CPU_UINT_THR_NUMA_AFFINITY) {
		for (int number = 0; number < MAX_NODES; number++)
			if (read_node(number, id, &node) && node.has_cpu)
				return number;
	} else if (read_node(id, 0, &node)) {
		return attribute == PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA ? node.cpu_count
									 : node.megabytes;
	}
	return refuse(PAPI_EINVAL);
}

int PAPI_get_dev_attr(void *handle, int id, PAPI_dev_attr_e attribute, void *value)
{
	ENTER();
	const PAPI_hw_info_t *info = library->hardware;
	int figure;

	if (!handle || handle != info || !value)
		return refuse(PAPI_EINVAL);
	const int shape[] = { info->sockets,	   info->nnodes,       info->cores,
			      info->totalcpus,	   info->cpuid_family, info->cpuid_model,
			      info->cpuid_stepping };

	if ((unsigned int)attribute > PAPI_DEV_ATTR__CPU_UINT_THR_PER_NUMA)
		return refuse(PAPI_ENOSUPP);
	if (attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME) {
		*(const char **)value = info->model_string;
		return PAPI_OK;
	}
	if (attribute < PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT)
		figure = cache_figure(&info->mem_hierarchy,
				      (int)attribute - PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE);
	else if (attribute < PAPI_DEV_ATTR__CPU_UINT_NUMA_MEM_SIZE)
		figure = shape[attribute - PAPI_DEV_ATTR__CPU_UINT_SOCKET_COUNT];
	else
		figure = node_figure(attribute, id);
	if (figure >= 0)
		*(unsigned int *)value = (unsigned int)figure;
	return figure < 0 ? figure : PAPI_OK;
}
