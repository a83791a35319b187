/* Gathers a trace's loops in one reading, and its phases in another, once its length is known. */
#include "sim/diagnosis/facts.h"
#include "sim/diagnosis/phases.h"
#include "sim/report/loops.h"

typedef hl_status batch_taker(void *taker, const hl_batch *batch, hl_error *err);

static hl_status read_all(const hl_examination *trace, hl_reader *reader, batch_taker *take,
                          void *taker, hl_error *err)
{
    hl_batch batch;
    hl_status status;
    while ((status = hl_reader_next(reader, &batch, err)) == HL_OK) {
        HL_TRY(take(taker, &batch, err));
        trace->progress(trace->context, hl_reader_progress(reader));
    }
    return status == HL_END ? HL_OK : status;
}

static hl_status add_to_survey(void *survey, const hl_batch *batch, hl_error *err)
{
    return hl_loop_profile_add(survey, batch, err);
}

static hl_status add_to_phases(void *phases, const hl_batch *batch, hl_error *err)
{
    return hl_phases_add(phases, batch, err);
}

static void describe_loop(const hl_examination *trace, const hl_loop_profile *survey,
                          const hl_loop *loop)
{
    uint64_t commonest = 0;
    for (size_t i = 0; i < HL_COMMONEST; i++)
        commonest += loop->commonest[i];
    json_t *row = hl_json_loop(survey, loop, trace->symbols);
    json_object_set_new(row, "top_eight", hl_json_share(commonest, loop->iterations));
    hl_facts_add_place(row, trace->symbols, loop->head, loop->seen_at);
    hl_facts_add(trace->facts, "loops", row);
}

static void describe_profile(const hl_examination *trace, const hl_trace_counts *counts,
                             const char *hash, const char *setup, const char *flaw)
{
    uint64_t threads = 0;
    for (size_t i = 0; i < counts->threads.count; i++)
        threads += counts->threads.items[i].exists;
    hl_facts_add(trace->facts, "profiles",
                 json_pack("{ss ss so so so sb so so}", "trace_hash", hash, "version", HL_VERSION,
                           "instructions", hl_json_count(counts->total.insns), "branches",
                           hl_json_count(counts->total.branches), "threads", hl_json_count(threads),
                           "complete", !flaw, "flaw", hl_json_text(flaw), "setup",
                           hl_json_text(setup)));
}

static hl_status gather_loops(const hl_examination *trace, hl_loop_profile *survey,
                              const char *hash, const char *setup, hl_error *err)
{
    hl_reader *reader;
    HL_TRY(hl_reader_open(&reader, trace->path, &trace->window, err));
    hl_status status = read_all(trace, reader, add_to_survey, survey, err);
    if (status == HL_OK)
        status = hl_loop_profile_finish(survey, reader, &trace->window, err);
    if (status == HL_OK)
        describe_profile(trace, &survey->counts, hash, setup, hl_reader_flaw(reader));
    for (size_t i = 0; status == HL_OK && i < survey->count; i++)
        describe_loop(trace, survey, &survey->list[i]);
    hl_reader_close(reader);
    return status;
}

static hl_status describe_phases(const hl_examination *trace, hl_phases *phases, uint32_t thread,
                                 uint64_t total, hl_error *err)
{
    const hl_program_phase *list;
    size_t count;
    HL_TRY(hl_phases_finish(phases, &list, &count, err));
    for (size_t i = 0; i < count; i++) {
        const hl_program_phase *phase = &list[i];
        json_t *row =
            json_pack("{so so so so so so so}", "phase", hl_json_count(i + 1), "thread",
                      hl_json_count(thread), "start", hl_json_count(phase->start), "end",
                      hl_json_count(phase->end), "instructions", hl_json_count(phase->instructions),
                      "share", hl_json_share(phase->instructions, total), "similarity",
                      i ? json_real(phase->similarity) : json_null());
        hl_facts_add_place(row, trace->symbols, phase->pc, phase->seen_at);
        hl_facts_add(trace->facts, "phases", row);
    }
    return HL_OK;
}

/* Only of the busiest thread: the turns that threads take under Valgrind would look like phases. */
static hl_status gather_phases(const hl_examination *trace, const hl_trace_counts *counts,
                               hl_error *err)
{
    hl_window busiest = trace->window;
    uint64_t most = 0;
    for (uint32_t i = 0; i < counts->threads.count; i++) {
        if (counts->threads.items[i].length.insns > most) {
            most = counts->threads.items[i].length.insns;
            busiest.thread = i;
        }
    }
    hl_reader *reader;
    hl_phases *phases;
    HL_TRY(hl_reader_open(&reader, trace->path, &busiest, err));
    hl_status status = hl_phases_create(&phases, most, err);
    if (status == HL_OK)
        status = read_all(trace, reader, add_to_phases, phases, err);
    if (status == HL_OK)
        status = describe_phases(trace, phases, busiest.thread, counts->total.insns, err);
    hl_phases_free(phases);
    hl_reader_close(reader);
    return status;
}

hl_status hl_gather_program(const hl_examination *trace, const char *hash, const char *setup,
                            hl_error *err)
{
    hl_loop_profile survey;
    hl_status status = hl_loop_profile_start(&survey, err);
    if (status == HL_OK)
        status = gather_loops(trace, &survey, hash, setup, err);
    if (status == HL_OK)
        status = gather_phases(trace, &survey.counts, err);
    hl_loop_profile_free(&survey);
    return status;
}
