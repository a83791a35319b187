/* See traces.h. */
#include "tests/support/traces.h"

#include <string.h>

#include "tests/support/unit.h"
#include "traces/format/writer.h"
#include "traces/import/import.h"

void add_line(trace_lines *lines, uint32_t thread, uint64_t pc, hl_kind kind, uint64_t next,
              uint32_t insns)
{
    assert_true(hl_array_push(lines, (trace_line){thread, {pc, next, insns, kind}, false}));
}

enum {
    BASE = 0x400000,
    BLOCKS = 200,
    BLOCK_SIZE = 32,
    MAX_THREADS = 8,
    MAX_DEPTH = 64
};

typedef struct walker {
    uint64_t at;
    hl_branch stack[MAX_DEPTH];
    size_t depth;
} walker;

static uint64_t block_near(uint64_t pc, int64_t distance)
{
    return BASE + ((pc - BASE) / BLOCK_SIZE + BLOCKS + (uint64_t)distance) % BLOCKS * BLOCK_SIZE;
}

static hl_branch leave_frame(walker *w, hl_branch branch, uint64_t *seed)
{
    hl_branch top = w->depth ? w->stack[--w->depth] : (hl_branch){.pc = block_near(branch.pc, 9)};
    bool confused = random_below(seed, 30) == 0;
    branch.kind = (top.kind == HL_TRAP) != confused ? HL_TRAP_RET : HL_RET;
    branch.next = top.pc + (random_below(seed, 20) ? 5 : random_below(seed, 18));
    return branch;
}

/* A block's kind and targets follow from its address, so that paths repeat. */
static hl_branch next_branch(walker *w, uint64_t program, uint64_t *seed)
{
    hl_branch branch = {.pc = block_near(w->at + BLOCK_SIZE / 2, 0) + BLOCK_SIZE / 2};
    uint64_t fixed = program ^ branch.pc;
    uint64_t shape = random_below(&fixed, 20);
    branch.insns = 1 + (uint32_t)random_below(&fixed, 6);
    branch.next = block_near(branch.pc, (int64_t)random_below(&fixed, 7) - 3);
    if (random_below(seed, 200) == 0)
        return (hl_branch){w->at, block_near(BASE, 7), (uint32_t)random_below(seed, 2), HL_TRAP};
    if (shape < 13 && random_below(seed, 3) == 0)
        return (hl_branch){branch.pc, branch.pc + 2, branch.insns, HL_NOT_TAKEN};
    if (shape < 13)
        return branch;
    if (shape >= 17)
        return leave_frame(w, branch, seed);
    branch.kind = (hl_kind[]){HL_JUMP, HL_IJUMP, HL_CALL, HL_ICALL}[shape - 13];
    int64_t far = (int64_t)(random_below(&fixed, BLOCKS - 3) + random_below(seed, 3));
    branch.next = block_near(branch.pc, branch.kind == HL_JUMP ? 2 : far);
    return branch;
}

trace_lines random_lines(uint64_t seed, size_t count, uint32_t threads)
{
    assert_in_range(threads, 1, MAX_THREADS);
    walker walkers[MAX_THREADS + 1];
    for (size_t i = 0; i <= MAX_THREADS; i++)
        walkers[i] = (walker){.at = BASE};
    uint64_t program = random_below(&seed, 0);
    trace_lines lines = {0};
    for (uint32_t thread = 1; lines.count < count;) {
        if (random_below(&seed, 100) == 0)
            thread = 1 + (uint32_t)random_below(&seed, threads);
        walker *w = &walkers[thread];
        hl_branch branch = next_branch(w, program, &seed);
        bool enters = branch.kind == HL_CALL || branch.kind == HL_ICALL || branch.kind == HL_TRAP;
        if (enters && w->depth < MAX_DEPTH)
            w->stack[w->depth++] = branch;
        w->at = branch.next;
        add_line(&lines, thread, branch.pc, branch.kind, branch.next, branch.insns);
    }
    return lines;
}

const char *trace_of_lines(const trace_lines *lines)
{
    hl_error err;
    hl_writer *writer;
    const char *path = scratch_path("trace.hlt");
    assert_ok(hl_writer_create(&writer, path, &(hl_origin){.source = "test"}, &err));
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->items[i].after_gap)
            assert_ok(hl_writer_add_gap(writer, &err));
        assert_ok(hl_writer_add(writer, lines->items[i].thread, &lines->items[i].branch, 1, &err));
    }
    assert_ok(hl_writer_finish(writer, (hl_ending){.kind = HL_ENDED_INPUT}, &err));
    hl_writer_free(writer);
    return path;
}

const char *trace_of_text(const char *text)
{
    hl_error err;
    hl_import_request request = {
        .input = scratch_path("trace.txt"),
        .output = scratch_path("trace.hlt"),
        .format = "text",
    };
    write_file(request.input, text, strlen(text));
    hl_import_result result;
    assert_ok(hl_import(&request, &result, &err));
    return request.output;
}

static bool next_batch(hl_reader *reader, hl_batch *batch)
{
    hl_error err;
    hl_status status = hl_reader_next(reader, batch, &err);
    if (status != HL_END)
        assert_ok(status);
    return status == HL_OK;
}

trace_lines lines_of_trace(const char *path, const hl_window *window)
{
    hl_error err;
    hl_reader *reader;
    trace_lines lines = {0};
    assert_ok(hl_reader_open(&reader, path, window, &err));
    for (hl_batch batch; next_batch(reader, &batch);) {
        for (size_t i = 0; i < batch.length; i++) {
            const hl_run *run = &batch.runs[batch.order[i]];
            for (size_t j = 0; j < run->count; j++)
                assert_true(hl_array_push(&lines, (trace_line){batch.thread, run->branches[j],
                                                               batch.after_gap && !i && !j}));
        }
    }
    hl_reader_close(reader);
    return lines;
}

hl_profile *profile_of_trace(const char *path, const hl_window *window)
{
    return profile_under((hl_path_rule){0}, path, window);
}

hl_profile *profile_under(hl_path_rule rule, const char *path, const hl_window *window)
{
    hl_error err;
    hl_reader *reader;
    hl_profile *profile;
    assert_ok(hl_reader_open(&reader, path, window, &err));
    assert_ok(hl_profile_create_under(&profile, rule, &err));
    for (hl_batch batch; next_batch(reader, &batch);)
        assert_ok(hl_profile_add(profile, &batch, &err));
    hl_reader_close(reader);
    return profile;
}
