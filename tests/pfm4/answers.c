#include "answers.h"

#include <stdlib.h>
#include <string.h>

#define say(answer, ...) snprintf((answer)->text, sizeof((answer)->text), __VA_ARGS__)

static int failed(struct answer *answer, int status)
{
	answer->status = status;
	say(answer, "error %d", status);
	return status;
}

void answer_pmu(const struct peer *peer, int id, struct answer *answer)
{
	pfm_pmu_info_t pmu = { 0 };

	if (!failed(answer, peer->get_pmu_info((pfm_pmu_t)id, &pmu)))
		say(answer,
		    "%s size=%zu id=%d type=%d events=%d first=%x codes=%d counters=%d+%d present=%d default=%d",
		    pmu.name, pmu.size, pmu.pmu, pmu.type, pmu.nevents, pmu.first_event,
		    pmu.max_encoding, pmu.num_cntrs, pmu.num_fixed_cntrs, pmu.is_present,
		    pmu.is_dfl);
}

void answer_event(const struct peer *peer, int index, int layer, struct answer *answer)
{
	pfm_event_info_t event = { 0 };

	if (!failed(answer, peer->get_event_info(index, (pfm_os_t)layer, &event)))
		say(answer,
		    "%s is=%s size=%zu code=%" PRIx64
		    " pmu=%d type=%d idx=%x attributes=%d flags=%d%d%d next=%x",
		    event.name, event.equiv ? event.equiv : "-", event.size, event.code, event.pmu,
		    event.dtype, event.idx, event.nattrs, event.is_precise, event.is_speculative,
		    event.support_hw_smpl, peer->get_event_next(index));
}

void answer_attribute(const struct peer *peer, int index, int position, int layer,
		      struct answer *answer)
{
	pfm_event_attr_info_t info = { 0 };

	if (!failed(answer, peer->get_event_attr_info(index, position, (pfm_os_t)layer, &info)))
		say(answer,
		    "%s is=%s size=%zu code=%" PRIx64
		    " type=%d idx=%d by=%d flags=%d%d%d%d default=%" PRIx64,
		    info.name, info.equiv ? info.equiv : "-", info.size, info.code, info.type,
		    info.idx, info.ctrl, info.is_dfl, info.is_precise, info.is_speculative,
		    info.support_hw_smpl, info.dfl_val64);
}

static void answer_raw(const struct peer *peer, const char *text, int levels, struct answer *answer)
{
	uint64_t codes[3] = { 0 };
	char *spelling = NULL;
	pfm_pmu_encode_arg_t arg = { codes, &spelling, .count = 3 };

	if (!failed(answer, peer->get_os_event_encoding(text, levels, PFM_OS_NONE, &arg)))
		say(answer, "idx=%x codes=%d:%" PRIx64 "/%" PRIx64 "/%" PRIx64 " %s", arg.idx,
		    arg.count, codes[0], codes[1], codes[2], spelling);
	free(spelling);
}

/* The attr starts out full of a pattern, which shows what is left alone. */
static void answer_perf(const struct peer *peer, const char *text, int layer, int levels,
			struct answer *answer)
{
	struct perf_event_attr attr;
	char *spelling = NULL;
	pfm_perf_encode_arg_t arg = { &attr, &spelling, .cpu = 99 };
	uint64_t words[sizeof(attr) / sizeof(uint64_t)];

	memset(&attr, UNTOUCHED & 0xff, sizeof(attr));
	attr.size = sizeof(attr);
	attr.sample_period = attr.precise_ip = 0;
	if (failed(answer, peer->get_os_event_encoding(text, levels, (pfm_os_t)layer, &arg)))
		return;
	memcpy(words, &attr, sizeof(words));
	say(answer,
	    "idx=%x cpu=%d type=%x config=%" PRIx64 "/%" PRIx64 "/%" PRIx64 " period=%" PRIx64
	    " bits=%" PRIx64 " %s",
	    arg.idx, arg.cpu, attr.type, words[1], words[7], words[8], words[2], words[5],
	    spelling);
	free(spelling);
}

void answer_encoding(const struct peer *peer, const char *text, int layer, int levels,
		     struct answer *answer)
{
	if (layer == PFM_OS_NONE) {
		answer_raw(peer, text, levels, answer);
	} else if (layer != PFM_OS_MAX) {
		answer_perf(peer, text, layer, levels, answer);
	} else {
		int index = peer->find_event(text);

		if (!failed(answer, index < 0 ? index : 0))
			say(answer, "idx=%x", index);
	}
}
