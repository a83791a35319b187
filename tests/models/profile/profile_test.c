/* The exact profile against the rules of docs/paths.md, one by one and then all at once. */
#include "models/profile/profile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "models/frames/call_stack.h"
#include "tests/support/traces.h"
#include "tests/support/unit.h"

typedef struct totals {
    uint64_t distinct, count, instructions;
} totals;

static void assert_totals(const char *trace, totals expected)
{
    hl_profile *profile = profile_of_trace(trace, NULL);
    size_t distinct;
    const hl_path *paths = hl_profile_paths(profile, &distinct);
    totals got = {.distinct = distinct};
    for (size_t i = 0; i < distinct; i++) {
        got.count += paths[i].count;
        got.instructions += paths[i].instructions;
    }
    hl_profile_free(profile);
    assert_int_equal(got.distinct, expected.distinct);
    assert_int_equal(got.count, expected.count);
    assert_int_equal(got.instructions, expected.instructions);
}

#define LATCH "1 0x120 taken 0x100 3\n"
#define assert_between_latches(lines, ...)                                                         \
    assert_totals(trace_of_text(LATCH lines LATCH), (totals){__VA_ARGS__})

static void callee_branches_stay_out_of_the_callers_path(void **state)
{
    assert_between_latches(
        "1 0x108 call 0x500 2\n1 0x504 taken 0x510 1\n1 0x514 ret 0x10d 2\n" LATCH, 1, 2, 5 + 3);
}

static void a_return_resumes_from_1_to_15_bytes_past_the_call(void **state)
{
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 ret 0x108 1\n", 0, 0, 0);
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 ret 0x109 1\n", 1, 1, 5);
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 ret 0x117 1\n", 1, 1, 5);
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 ret 0x118 1\n", 0, 0, 0);
}

static void a_trap_resumes_from_0_to_15_bytes_past_it(void **state)
{
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 trap-ret 0x107 1\n", 0, 0, 0);
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 trap-ret 0x108 1\n", 1, 1, 5);
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 trap-ret 0x117 1\n", 1, 1, 5);
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 trap-ret 0x118 1\n", 0, 0, 0);
}

static void a_return_that_follows_no_call_pops_nothing(void **state)
{
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 trap-ret 0x10d 1\n", 0, 0, 0);
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 ret 0x700 1\n1 0x700 ret 0x10d 1\n", 1, 1,
                           5);
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 ret 0x10d 1\n", 0, 0, 0);
}

static void a_return_passes_over_the_frames_that_were_unwound(void **state)
{
    assert_between_latches("1 0x108 call 0x500 2\n1 0x500 call 0x600 1\n1 0x600 call 0x700 1\n"
                           "1 0x700 ijump 0x800 1\n1 0x800 ret 0x10d 1\n",
                           1, 1, 5);
    assert_between_latches("1 0x108 trap 0x900 2\n1 0x900 call 0x500 1\n"
                           "1 0x500 trap-ret 0x108 1\n",
                           1, 1, 5);
}

/* Two loops, at 0x100 and 0x300, call the routine at 0x500 to switch to each other. */
static void a_coroutine_takes_up_its_path_where_it_left_it(void **state)
{
    trace_lines lines = {0};
    for (int turn = 0; turn < 10; turn++) {
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 3);
        add_line(&lines, 1, 0x108, HL_CALL, 0x500, 2);
        add_line(&lines, 1, 0x500, HL_RET, turn ? 0x30d : 0x318, 1);
        add_line(&lines, 1, 0x320, HL_TAKEN, 0x300, 30);
        add_line(&lines, 1, 0x308, HL_CALL, 0x500, 20);
        add_line(&lines, 1, 0x500, HL_RET, 0x10d, 1);
    }
    assert_totals(trace_of_lines(&lines), (totals){2, 2 * 9, 9 * (5 + 50)});
    free(lines.items);
}

static void indirect_targets_tell_paths_apart_and_unknown_targets_do_not(void **state)
{
    assert_between_latches("1 0x104 ijump 0x110 1\n" LATCH "1 0x104 ijump 0x118 1\n", 2, 2, 8);
    assert_between_latches("1 0x104 not-taken 0x106 1\n" LATCH "1 0x104 not-taken 0x0 1\n", 1, 2,
                           8);
}

static void a_branch_to_itself_is_a_back_edge_unless_it_is_not_taken(void **state)
{
    assert_totals(trace_of_text("1 0x8 jump 0x8 1\n1 0x8 jump 0x8 1\n"), (totals){1, 1, 1});
    assert_totals(trace_of_text("1 0x8 not-taken 0x0 1\n1 0x8 not-taken 0x0 1\n"), (totals){0});
}

static void threads_keep_their_paths_open_and_a_gap_closes_them(void **state)
{
    assert_between_latches("2 0x108 call 0x500 2\n", 1, 1, 3);
    assert_between_latches("# gap\n2 0x108 call 0x500 2\n", 0, 0, 0);
}

/* Each level opens a path before it calls, and ends it after the return. */
static void a_stack_that_is_too_deep_keeps_its_oldest_and_newest_frames(void **state)
{
    enum {
        DEPTH = HL_MAX_FRAMES + 1,
        KEPT = HL_OLDEST_FRAMES + HL_NEWEST_FRAMES + 1
    };
    trace_lines lines = {0};
    for (size_t i = 0; i < DEPTH; i++) {
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 1);
        add_line(&lines, 1, 0x102, i % 2 ? HL_TAKEN : HL_NOT_TAKEN, 0x104, 1);
        add_line(&lines, 1, 0x108, HL_CALL, 0x118, 1);
    }
    for (size_t i = 0; i < DEPTH; i++) {
        add_line(&lines, 1, 0x130, HL_RET, 0x10d, 1);
        add_line(&lines, 1, 0x120, HL_TAKEN, 0x100, 1);
    }
    assert_totals(trace_of_lines(&lines), (totals){2, KEPT, 3 * KEPT});
    free(lines.items);
}

static void long_paths_that_differ_in_one_branch_stay_apart(void **state)
{
    enum {
        LENGTH = 100000
    };
    trace_lines lines = {0};
    for (size_t pass = 0; pass < 4; pass++) {
        for (uint64_t i = 0; i < LENGTH; i++)
            add_line(&lines, 1, 2 * i, pass == 2 && i == 777 ? HL_TAKEN : HL_NOT_TAKEN, 2 * i + 2,
                     1);
        add_line(&lines, 1, 2 * LENGTH, HL_JUMP, 0, 1);
    }
    assert_totals(trace_of_lines(&lines), (totals){2, 3, 3 * (LENGTH + 1)});
    free(lines.items);
}

/* Describes each path as head:outcomes:latch*count, in order of first completion. */
static void assert_paths(hl_path_rule rule, const char *text, const char *expected)
{
    hl_profile *profile = profile_under(rule, trace_of_text(text), NULL);
    char got[400] = "", *end = got;
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    for (const hl_path *path = paths; path < paths + count; path++) {
        end += sprintf(end, "%s%lx:", path == paths ? "" : " ", path->head);
        for (size_t step = 0; step < path->length; step++)
            *end++ = "TNjiccrte"[hl_profile_step(profile, path, step)->kind];
        end += sprintf(end, ":%lx*%lu", path->latch, path->count);
    }
    assert_string_equal(got, expected);
    hl_profile_free(profile);
}

static void under_scope_all_a_callee_is_one_path_whoever_called_it(void **state)
{
    assert_paths((hl_path_rule){HL_SCOPE_ALL, 0},
                 LATCH "1 0x104 call 0x500 2\n1 0x504 taken 0x510 1\n1 0x514 ret 0x109 2\n"
                       "1 0x110 call 0x500 2\n1 0x504 taken 0x510 1\n1 0x514 ret 0x115 2\n" LATCH
                       "1 0x120 not-taken 0x122 3\n1 0x128 ret 0x905 1\n1 0x910 ret 0xa05 1\n",
                 "500:Tr:514*2 100:T:120*1 100:Nr:128*1 905:r:910*1");
}

static void under_scope_all_a_handler_has_paths_and_the_interrupted_one_is_whole(void **state)
{
    assert_paths((hl_path_rule){HL_SCOPE_ALL, 0},
                 LATCH
                 "1 0x108 trap 0x700 1\n1 0x710 ret 0x800 2\n1 0x807 trap-ret 0x108 2\n" LATCH,
                 "700:r:710*1 800:e:807*1 100:T:120*1");
}

static void a_full_path_ends_with_a_taken_branch_or_before_one_that_is_not(void **state)
{
    assert_paths((hl_path_rule){HL_SCOPE_LOOPS, 2},
                 LATCH "1 0x102 not-taken 0 1\n1 0x104 taken 0x108 1\n1 0x10a not-taken 0 1\n"
                       "1 0x10c not-taken 0 1\n1 0x110 ijump 0x118 1\n" LATCH,
                 "100:NT:104*1 108:N:10c*1 10c:Ni:110*1 118:T:120*1");
}

static void a_cut_path_is_the_same_wherever_its_indirect_jump_leads(void **state)
{
    assert_paths((hl_path_rule){HL_SCOPE_LOOPS, 9},
                 LATCH "1 0x110 ijump 0x118 1\n" LATCH "1 0x110 ijump 0x100 1\n",
                 "100:i:110*2 118:T:120*1");
}

/* The rules again, as plainly as they can be written: a path is a string. */
typedef struct plain_path {
    char *text; /* NULL if none is open */
    uint64_t insns, count, outcomes;
    hl_branch left_by; /* the call or trap that suspended its frame */
    size_t departure;  /* the same for frames that were set aside together */
} plain_path;

typedef HL_ARRAY(plain_path) plain_paths;

static void spell(char **text, const hl_branch *branch)
{
    char *longer;
    assert_true(asprintf(&longer, "%s %lx/%d/%lx", *text, branch->pc, branch->kind,
                         branch->kind == HL_NOT_TAKEN ? 0 : branch->next) > 0);
    free(*text);
    *text = longer;
}

static plain_path *look_up(plain_paths *counted, const char *text)
{
    for (size_t i = 0; i < counted->count; i++)
        if (strcmp(counted->items[i].text, text) == 0)
            return &counted->items[i];
    assert_true(hl_array_push(counted, (plain_path){.text = strdup(text)}));
    return &counted->items[counted->count - 1];
}

static void close_path(plain_path *path)
{
    free(path->text);
    path->text = NULL;
}

typedef struct plain_thread {
    plain_paths stack; /* its last item is the open path */
    plain_paths aside, forgotten;
    size_t departures;
    hl_path_rule rule;
} plain_thread;

static bool resumes(const plain_path *frame, hl_branch b)
{
    bool trapped = frame->left_by.kind == HL_TRAP;
    uint64_t past = b.next - frame->left_by.pc;
    return trapped == (b.kind == HL_TRAP_RET) && past <= 15 && (trapped || past > 0);
}

static void move_frames(plain_paths *from, size_t first, size_t end, plain_paths *to)
{
    for (size_t i = first; i < end; i++)
        assert_true(hl_array_push(to, from->items[i]));
    memmove(from->items + first, from->items + end, (from->count - end) * sizeof(plain_path));
    from->count -= end - first;
}

static bool return_plainly(plain_thread *t, hl_branch b)
{
    for (size_t kept = t->stack.count; kept; kept--) {
        if (!resumes(&t->stack.items[kept - 1], b))
            continue;
        t->departures++;
        for (size_t i = kept; i < t->stack.count; i++)
            t->stack.items[i].departure = t->departures;
        while (t->stack.count > kept) {
            if (t->aside.count == HL_MAX_FRAMES_ASIDE)
                move_frames(&t->aside, 0, HL_MAX_FRAMES_ASIDE / 4, &t->forgotten);
            move_frames(&t->stack, kept, kept + 1, &t->aside);
        }
        return true;
    }
    for (size_t first = 0, end = 0; first < t->aside.count; first = end) {
        while (end < t->aside.count &&
               t->aside.items[end].departure == t->aside.items[first].departure)
            end++;
        for (size_t last = end; last > first; last--) {
            if (resumes(&t->aside.items[last - 1], b)) {
                move_frames(&t->aside, first, last, &t->stack);
                return true;
            }
        }
    }
    return false;
}

static void count_plainly(plain_path *open, plain_paths *counted)
{
    if (open->text) {
        plain_path *path = look_up(counted, open->text);
        path->count++;
        path->insns += open->insns;
    }
    close_path(open);
}

static void open_plainly(plain_path *open, uint64_t head)
{
    *open = (plain_path){0};
    assert_true(asprintf(&open->text, "%lx", head) > 0);
}

static void stay_plainly(hl_path_rule rule, plain_path *open, plain_paths *counted, hl_branch b)
{
    bool conditional = b.kind == HL_TAKEN || b.kind == HL_NOT_TAKEN;
    bool fills = open->text && conditional && ++open->outcomes == rule.most_outcomes;
    bool jumps_away = rule.most_outcomes && b.kind == HL_IJUMP;
    if (fills && b.kind == HL_NOT_TAKEN) {
        count_plainly(open, counted);
        open_plainly(open, b.pc);
        open->outcomes = 1;
    }
    if (open->text)
        spell(&open->text, &(hl_branch){b.pc, jumps_away ? 0 : b.next, 0, b.kind});
    if (b.kind != HL_NOT_TAKEN &&
        (b.next <= b.pc || fills || (jumps_away && (open->text || rule.scope == HL_SCOPE_ALL)))) {
        count_plainly(open, counted);
        open_plainly(open, b.next);
    }
}

static void take_plainly(plain_thread *t, plain_paths *counted, hl_branch b)
{
    assert_true(hl_array_extend(&t->stack, 1));
    bool all = t->rule.scope == HL_SCOPE_ALL;
    plain_path *open = &t->stack.items[t->stack.count - 1];
    open->insns += b.insns;
    if (b.kind == HL_CALL || b.kind == HL_ICALL || b.kind == HL_TRAP) {
        open->left_by = b;
        if (!all || open->text)
            assert_true(hl_array_push(&t->stack, (plain_path){0}));
    } else if (b.kind == HL_RET || b.kind == HL_TRAP_RET) {
        if (all && open->text) {
            spell(&open->text, &(hl_branch){b.pc, 0, 0, b.kind});
            count_plainly(open, counted);
        }
        close_path(open);
        t->stack.count--;
        if (!return_plainly(t, b))
            assert_true(hl_array_push(&t->stack, (plain_path){0}));
    } else {
        stay_plainly(t->rule, open, counted, b);
        return;
    }
    open = &t->stack.items[t->stack.count - 1];
    if (all && !open->text)
        open_plainly(open, b.next);
}

static void free_plain(plain_paths *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->items[i].text);
    free(paths->items);
}

static void assert_same_paths(const hl_profile *profile, plain_paths *expected)
{
    size_t count;
    const hl_path *paths = hl_profile_paths(profile, &count);
    assert_int_equal(count, expected->count);
    for (size_t i = 0; i < count; i++) {
        char *text;
        assert_true(asprintf(&text, "%lx", paths[i].head) > 0);
        for (size_t step = 0; step < paths[i].length; step++)
            spell(&text, hl_profile_step(profile, &paths[i], step));
        assert_int_equal(paths[i].count, look_up(expected, text)->count);
        assert_int_equal(paths[i].instructions, look_up(expected, text)->insns);
        free(text);
    }
}

static void random_programs_get_the_profile_that_the_plain_rules_give(void **state)
{
    enum {
        THREADS = 3
    };
    static const hl_path_rule others[] = {
        {HL_SCOPE_ALL, 0}, {HL_SCOPE_ALL, 2}, {HL_SCOPE_LOOPS, 3}, {HL_SCOPE_ALL, 5}};
    for (unsigned seed = 0; seed < test_rounds(8 + 4, 150 + 40); seed++) {
        hl_path_rule rule = seed < test_rounds(8, 150) ? (hl_path_rule){0} : others[seed % 4];
        trace_lines lines = random_lines(seed, 60000, 1 + seed % THREADS);
        plain_thread threads[THREADS] = {{.rule = rule}, {.rule = rule}, {.rule = rule}};
        plain_paths counted = {0};
        for (size_t i = 0; i < lines.count; i++)
            take_plainly(&threads[lines.items[i].thread - 1], &counted, lines.items[i].branch);
        assert_true(counted.count > 10);
        hl_profile *profile = profile_under(rule, trace_of_lines(&lines), NULL);
        assert_same_paths(profile, &counted);
        hl_profile_free(profile);
        for (size_t i = 0; i < THREADS; i++) {
            free_plain(&threads[i].stack);
            free_plain(&threads[i].aside);
            free_plain(&threads[i].forgotten);
        }
        free_plain(&counted);
        free(lines.items);
    }
}

static void a_path_past_the_limit_is_refused(void **state)
{
    static const uint32_t order[1 << 15];
    hl_branch latch = {0x200, 0x100, 1, HL_TAKEN}, onward[HL_MAX_RUN];
    for (size_t i = 0; i < HL_MAX_RUN; i++)
        onward[i] = (hl_branch){0x108, 0, 1, HL_NOT_TAKEN};
    hl_run runs[] = {{onward, HL_MAX_RUN, HL_MAX_RUN}, {&latch, 1, 1}};
    hl_batch batch = {1, .order = &(uint32_t){1}, 1, runs, 2, .dictionary = 1};
    hl_profile *profile;
    hl_error err;
    assert_ok(hl_profile_create(&profile, &err));
    assert_ok(hl_profile_add(profile, &batch, &err));
    batch.order = order;
    batch.length = HL_LENGTH(order);
    for (size_t i = 0; i < HL_MAX_PATH / HL_MAX_RUN / HL_LENGTH(order); i++)
        assert_ok(hl_profile_add(profile, &batch, &err));
    assert_fails(hl_profile_add(profile, &batch, &err),
                 "from 0x100 has more than 33554432 branches");
    hl_profile_free(profile);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(callee_branches_stay_out_of_the_callers_path),
        cmocka_unit_test(a_return_resumes_from_1_to_15_bytes_past_the_call),
        cmocka_unit_test(a_trap_resumes_from_0_to_15_bytes_past_it),
        cmocka_unit_test(a_return_that_follows_no_call_pops_nothing),
        cmocka_unit_test(a_return_passes_over_the_frames_that_were_unwound),
        cmocka_unit_test(a_coroutine_takes_up_its_path_where_it_left_it),
        cmocka_unit_test(indirect_targets_tell_paths_apart_and_unknown_targets_do_not),
        cmocka_unit_test(a_branch_to_itself_is_a_back_edge_unless_it_is_not_taken),
        cmocka_unit_test(threads_keep_their_paths_open_and_a_gap_closes_them),
        cmocka_unit_test(a_stack_that_is_too_deep_keeps_its_oldest_and_newest_frames),
        cmocka_unit_test(long_paths_that_differ_in_one_branch_stay_apart),
        cmocka_unit_test(under_scope_all_a_callee_is_one_path_whoever_called_it),
        cmocka_unit_test(under_scope_all_a_handler_has_paths_and_the_interrupted_one_is_whole),
        cmocka_unit_test(a_full_path_ends_with_a_taken_branch_or_before_one_that_is_not),
        cmocka_unit_test(a_cut_path_is_the_same_wherever_its_indirect_jump_leads),
        cmocka_unit_test(random_programs_get_the_profile_that_the_plain_rules_give),
        cmocka_unit_test(a_path_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
