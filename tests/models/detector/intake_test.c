/* Lanes and buffer: cases worked out by hand, and a simulation that steps through every cycle. */
#include "models/detector/intake.h"

#include <stdlib.h>

#include "models/detector/detector.h"
#include "tests/support/configs.h"
#include "tests/support/scenarios.h"

/* A branch that reaches the former. */
typedef struct arrival {
    uint64_t pc, cycle;
    bool flush;
} arrival;

typedef HL_ARRAY(arrival) arrivals;

static void admit(hl_intake *intake, const hl_batch *batch, arrivals *to, uint32_t ipc)
{
    hl_admitted admitted;
    hl_error err;
    assert_ok(hl_intake_take(intake, batch, &admitted, &err));
    const hl_branch_time *time = admitted.times;
    for (size_t i = 0; i < admitted.stretch_count; i++) {
        const hl_batch *stretch = &admitted.stretches[i];
        for (size_t j = 0; j < stretch->length; j++, time++) {
            arrival one = {stretch->runs[stretch->order[j]].branches->pc,
                           (time->arrived + ipc - 1) / ipc, stretch->after_gap && j == 0};
            assert_true(hl_array_push(to, one));
        }
    }
    assert_int_equal(time - admitted.times, admitted.length);
}

/*
 * `program` has a letter for each instruction: c is a call, r a return, b any other branch, and .
 * no branch. `expected` has the cycle in which each branch reaches the former, with ! if it
 * flushes, or x if it is lost.
 */
static void assert_arrivals(const char *settings, const char *program, const char *expected)
{
    hl_config config = config_with(settings);
    hl_intake *intake;
    hl_error err;
    assert_ok(hl_intake_create(&intake, &config, &err));
    arrivals found = {0};
    char text[200] = "", *end = text;
    uint64_t lost = 0;
    for (uint32_t i = 0, insns = 1; program[i]; i++, insns++) {
        if (program[i] == '.')
            continue;
        hl_kind kind = program[i] == 'c' ? HL_CALL : program[i] == 'r' ? HL_RET : HL_NOT_TAKEN;
        hl_run run = {&(hl_branch){i, i + 1, insns, kind}, 1, insns};
        hl_batch batch = batch_of_run(&run, 1, i + 1);
        found.count = insns = 0;
        admit(intake, &batch, &found, config.ipc);
        lost += !found.count;
        end += found.count ? sprintf(end, " %u%s", (unsigned)found.items->cycle,
                                     found.items->flush ? "!" : "")
                           : sprintf(end, " x");
    }
    assert_string_equal(text + 1, expected);
    assert_int_equal(hl_intake_lost(intake), lost);
    free(found.items);
    hl_intake_free(intake);
}

static void nothing_waits_for_a_lane(void **state)
{
    assert_arrivals("ipc=2", "b..bbb.b", "1! 2 3 x 4!");
    assert_arrivals("ipc=1.5", "bbbbbb", "1! 2 x 3! 4 x");
    assert_arrivals("ipc=4,retire_width=2", "...bbbb.b", "4! 5 5 x 6!");
    assert_arrivals("ipc=4,retire_width=4", "...bbbb.b", "4! 5 5 5 6");
}

static void a_group_ends_with_its_first_use_of_the_stack(void **state)
{
    assert_arrivals("ipc=4,retire_width=4", "crb.b", "4! 5 6 6");
    assert_arrivals("ipc=4,retire_width=4", "bcbrbbbbb", "4! 4 5 5 6 6 6 6 7");
}

/*
 * The first four are written in cycle 2, and leave one at a time from cycle 4. So those that come
 * to be written in cycles 3 and 4 find no place, and in cycle 5 only one does.
 */
static void a_full_buffer_loses_branches_and_the_next_one_flushes(void **state)
{
    assert_arrivals("ipc=4,retire_width=4,buffer_depth=4", "crcrb...b...bb..b",
                    "4! 5 6 7 x x 8! x 9!");
}

/* ---- The same rules, a cycle at a time, for a whole number of instructions in each. */

typedef struct retired {
    hl_branch branch;
    uint64_t cycle;
    bool flush;
} retired;

typedef struct recording {
    hl_config config;
    hl_intake *intake;
    arrivals found;
    HL_ARRAY(retired) branches;
    uint32_t thread;
    uint64_t insns, slot; /* slots are numbered from 1, with ipc in a cycle */
} recording;

static void record(void *context, const hl_batch *batch)
{
    recording *r = context;
    admit(r->intake, batch, &r->found, r->config.ipc);
    uint64_t ipc = r->config.ipc / HL_IPC_UNIT;
    bool switched = batch->after_gap || batch->thread != r->thread;
    r->thread = batch->thread;
    while (switched && r->slot % ipc)
        r->slot++;
    for (size_t i = 0; i < batch->length; i++) {
        const hl_run *run = &batch->runs[batch->order[i]];
        for (uint32_t j = 0; j < run->count; j++, switched = false) {
            r->insns += run->branches[j].insns;
            r->slot = r->insns > r->slot ? r->insns : r->slot + 1;
            retired one = {run->branches[j], (r->slot - 1) / ipc + 1, switched};
            assert_true(hl_array_push(&r->branches, one));
        }
    }
}

typedef struct machine {
    retired *stored; /* what has entered the buffer, with the cycle in which it was written */
    size_t oldest, count;
    bool hole;
} machine;

static void write_buffer(machine *m, const recording *r, size_t *next, uint64_t cycle)
{
    for (uint32_t lane = 0; *next < r->branches.count && r->branches.items[*next].cycle < cycle;
         lane++) {
        retired one = r->branches.items[(*next)++];
        bool fits = lane < r->config.retire_width && m->count - m->oldest < r->config.buffer_depth;
        if (fits)
            m->stored[m->count++] = (retired){one.branch, cycle, one.flush || m->hole};
        m->hole = !fits;
    }
}

static void check_group(machine *m, const recording *r, uint64_t cycle)
{
    for (uint32_t lane = 0; lane < r->config.retire_width && m->oldest < m->count; lane++) {
        const retired *one = &m->stored[m->oldest];
        if (one->cycle + 2 > cycle || (lane && one->flush))
            return;
        assert_true(m->oldest < r->found.count);
        const arrival *found = &r->found.items[m->oldest++];
        assert_int_equal(found->pc, one->branch.pc);
        assert_int_equal(found->cycle, cycle);
        assert_int_equal(found->flush, one->flush);
        if (!hl_kind_stays_in_frame(one->branch.kind))
            return;
    }
}

/* Returns how many branches were lost. */
static uint64_t assert_steps_alike(const char *settings, const scenario *kind)
{
    recording r = {.config = config_with(settings)};
    hl_error err;
    assert_ok(hl_intake_create(&r.intake, &r.config, &err));
    scenario_play(kind, 1, 5000, record, &r);
    machine m = {.stored = calloc(r.branches.count, sizeof *m.stored)};
    assert_non_null(m.stored);
    size_t next = 0;
    for (uint64_t cycle = 1; next < r.branches.count || m.oldest < m.count; cycle++) {
        if (m.oldest == m.count && cycle < r.branches.items[next].cycle)
            cycle = r.branches.items[next].cycle;
        write_buffer(&m, &r, &next, cycle);
        check_group(&m, &r, cycle);
    }
    assert_int_equal(r.found.count, m.count);
    uint64_t lost = hl_intake_lost(r.intake);
    assert_int_equal(lost, r.branches.count - m.count);
    free(m.stored);
    free(r.found.items);
    free(r.branches.items);
    hl_intake_free(r.intake);
    return lost;
}

static void the_calculated_cycles_are_those_of_a_simulation(void **state)
{
    static const char *const settings[] = {
        "ipc=2,retire_width=2,buffer_depth=4", "ipc=3,retire_width=2,buffer_depth=9",
        "ipc=3,retire_width=3,buffer_depth=5", "ipc=4,retire_width=4,buffer_depth=16",
        "ipc=8,retire_width=4,buffer_depth=1024"};
    for (size_t i = 0; i < HL_LENGTH(settings); i++) {
        uint64_t lost = 0;
        for (const scenario *kind = scenarios; kind->name; kind++)
            lost += assert_steps_alike(settings[i], kind);
        assert_true(lost > 0);
    }
}

/* ---- The whole model */

static void give_to_both(void *context, const hl_batch *batch)
{
    hl_detector **both = context;
    hl_error err;
    assert_ok(hl_detector_add(both[0], batch, &err));
    assert_ok(hl_detector_add(both[1], batch, &err));
}

static void lanes_that_lose_nothing_change_no_entry(void **state)
{
    static const char *const rules[] = {"weight=instructions", "scope=all,signature_bits=4",
                                        "cut_paths=true,signature_bits=3",
                                        "scope=all,cut_paths=true,signature_bits=4,counter_bits=5"};
    for (size_t i = 0; i < HL_LENGTH(rules); i++) {
        hl_config narrow = config_with(rules[i]);
        narrow.queue_depth = 1 << 16;
        hl_config wide = narrow;
        wide.ipc = 4 * HL_IPC_UNIT;
        wide.retire_width = 4;
        wide.buffer_depth = HL_MAX_BUFFER_DEPTH;
        for (const scenario *kind = scenarios; kind->name; kind++) {
            hl_detector *both[2];
            hl_error err;
            assert_ok(hl_detector_create(&both[0], &narrow, &err));
            assert_ok(hl_detector_create(&both[1], &wide, &err));
            scenario_play(kind, 1, 1000, give_to_both, both);
            hl_detection one = hl_detector_read(both[0]), four = hl_detector_read(both[1]);
            assert_int_equal(four.dropped, 0);
            assert_true(hl_detection_agrees(&one, &four, &(size_t){0}));
            hl_detector_free(both[0]);
            hl_detector_free(both[1]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_waits_for_a_lane),
        cmocka_unit_test(a_group_ends_with_its_first_use_of_the_stack),
        cmocka_unit_test(a_full_buffer_loses_branches_and_the_next_one_flushes),
        cmocka_unit_test(the_calculated_cycles_are_those_of_a_simulation),
        cmocka_unit_test(lanes_that_lose_nothing_change_no_entry),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
