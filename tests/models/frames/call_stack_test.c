/* The exact rule for frames. Each frame's state is one letter, by which the listener names it. */
#include "models/frames/call_stack.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/unit.h"

typedef struct fixture {
    hl_call_stack stack;
    char told[64]; /* the first fates: "-a" is set aside, "+a" brought back, "!a" forgotten */
    size_t fates[3];
} fixture;

static void note_fate(void *context, hl_frame_fate fate, void *state, size_t size)
{
    fixture *f = context;
    size_t used = strlen(f->told);
    assert_int_equal(size, 1);
    f->fates[fate]++;
    if (used + 2 < sizeof f->told)
        memcpy(f->told + used, (char[]){"-+!"[fate], *(char *)state, '\0'}, 3);
}

static int set_up(void **state)
{
    fixture *f = *state = calloc(1, sizeof *f);
    if (f)
        f->stack = (hl_call_stack){.listener = note_fate, .context = f};
    return !f;
}

static int tear_down(void **state)
{
    fixture *f = *state;
    bool failed = f->stack.out_of_memory;
    hl_call_stack_free(&f->stack);
    free(f);
    return failed;
}

static void suspend(fixture *f, char name, uint64_t pc, hl_suspension by)
{
    f->stack.states.count = f->stack.start;
    assert_true(hl_array_push(&f->stack.states, name));
    assert_true(hl_call_stack_suspend(&f->stack, pc, by));
}

static void call(fixture *f, char name, uint64_t pc)
{
    suspend(f, name, pc, HL_BY_CALL);
}

/* The name of the frame that was resumed, or 0 if none was. */
static char resume(fixture *f, hl_resumption wanted)
{
    bool held = hl_call_stack_holds(&f->stack, wanted);
    assert_int_equal(hl_call_stack_resume(&f->stack, wanted), held);
    assert_int_equal(f->stack.states.count - f->stack.start, held);
    if (!held)
        return 0;
    return f->stack.states.items[f->stack.start];
}

static char return_to(fixture *f, uint64_t next)
{
    return resume(f, hl_resumption_at(next, HL_BY_CALL));
}

static void a_call_returns_1_to_15_bytes_on_and_a_trap_0_to_15(void **state)
{
    fixture *f = *state;
    for (uint64_t next = 0xff; next <= 0x110; next++) {
        call(f, 'c', 0x100);
        assert_int_equal(resume(f, hl_resumption_at(next, HL_BY_TRAP)), 0);
        assert_int_equal(return_to(f, next), next > 0x100 && next < 0x110 ? 'c' : 0);
        hl_call_stack_clear(&f->stack);
        suspend(f, 't', 0x100, HL_BY_TRAP);
        assert_int_equal(return_to(f, next), 0);
        assert_int_equal(resume(f, hl_resumption_at(next, HL_BY_TRAP)),
                         next >= 0x100 && next < 0x110 ? 't' : 0);
        hl_call_stack_clear(&f->stack);
    }
}

static void a_return_resumes_the_newest_frame_that_it_follows_or_none(void **state)
{
    fixture *f = *state;
    call(f, 'a', 0x100);
    call(f, 'b', 0x100);
    call(f, 'c', 0x200);
    assert_int_equal(return_to(f, 0x905), 0);
    assert_int_equal(f->stack.frames.count, 3);
    assert_int_equal(return_to(f, 0x105), 'b');
    assert_int_equal(hl_call_stack_resumed_pc(&f->stack), 0x100);
    assert_int_equal(return_to(f, 0x105), 'a');
    assert_string_equal(f->told, "-c");
}

static void a_landing_resumes_a_frame_anywhere_in_its_function(void **state)
{
    fixture *f = *state;
    call(f, 'a', 0x100);
    suspend(f, 'b', 0x1ff, HL_BY_TRAP);
    call(f, 'c', 0x200);
    assert_int_equal(resume(f, hl_resumption_of_landing(0x100, 0x200)), 'b');
    assert_int_equal(resume(f, hl_resumption_of_landing(0x100, 0x200)), 'a');
}

static void frames_leave_newest_first_and_come_back_oldest_first(void **state)
{
    fixture *f = *state;
    for (unsigned i = 0; i < 4; i++)
        call(f, "abcd"[i], UINT64_C(0x100) * (i + 1));
    assert_int_equal(return_to(f, 0x105), 'a');
    assert_string_equal(f->told, "-d-c-b");
    call(f, 'e', 0x500);
    assert_int_equal(return_to(f, 0x305), 'c');
    assert_string_equal(f->told, "-d-c-b+b+c");
    hl_call_stack_clear(&f->stack);
    assert_string_equal(f->told, "-d-c-b+b+c-b!b-e!e!d");
    assert_int_equal(return_to(f, 0x405), 0);
}

static void of_coroutines_in_the_same_code_the_longest_waiting_comes_back(void **state)
{
    fixture *f = *state;
    for (const char *name = "xyz"; *name; name++) {
        call(f, 's', 0x100);
        call(f, *name, 0x200);
        assert_int_equal(return_to(f, 0x105), 's');
    }
    for (const char *name = "xyzxyz"; *name; name++) {
        call(f, 's', 0x100);
        assert_int_equal(return_to(f, 0x205), *name);
        call(f, *name, 0x200);
        assert_int_equal(return_to(f, 0x105), 's');
    }
}

static void past_the_limit_the_frames_longest_aside_are_forgotten(void **state)
{
    fixture *f = *state;
    for (uint64_t i = 0; i <= HL_MAX_FRAMES_ASIDE; i++) {
        assert_int_equal(f->fates[HL_FORGOTTEN], 0);
        call(f, 's', 0x100);
        call(f, 'x', 0x1000 + 0x20 * i);
        assert_int_equal(return_to(f, 0x105), 's');
    }
    size_t forgotten = f->fates[HL_FORGOTTEN];
    assert_int_equal(forgotten, HL_MAX_FRAMES_ASIDE / 4);
    for (uint64_t i = 0; i <= HL_MAX_FRAMES_ASIDE; i++)
        assert_int_equal(return_to(f, 0x1005 + 0x20 * i), i < forgotten ? 0 : 'x');
}

static void one_unwind_may_pass_over_more_frames_than_can_wait_aside(void **state)
{
    fixture *f = *state;
    size_t depth = (size_t)3 * HL_MAX_FRAMES_ASIDE;
    call(f, 'a', 0x100);
    for (size_t i = 0; i < depth; i++)
        call(f, 'r', 0x200);
    assert_int_equal(return_to(f, 0x105), 'a');
    assert_int_equal(f->fates[HL_SET_ASIDE], depth);
    size_t back = 0;
    while (return_to(f, 0x205))
        back++;
    assert_int_equal(back, HL_MAX_FRAMES_ASIDE);
    assert_int_equal(f->fates[HL_BROUGHT_BACK], back);
    assert_int_equal(f->fates[HL_FORGOTTEN], depth - back);
}

/* If each failure walked the stack, this would take 10^11 steps. */
static void failed_searches_do_not_walk_a_deep_stack(void **state)
{
    fixture *f = *state;
    call(f, 'a', 0x100);
    for (uint64_t i = 0; i < 400000; i++) {
        call(f, 'r', 0x200 + 0x20 * (i % 3));
        assert_int_equal(return_to(f, 0x905), 0);
    }
    assert_int_equal(return_to(f, 0x105), 'a');
}

/* The list of sites must follow the stack as it shrinks and grows with other calls. */
static void a_search_finds_what_a_walk_of_the_whole_stack_would(void **state)
{
    fixture *f = *state;
    uint64_t seed = 1, pcs[200];
    size_t depth = 0;
    for (unsigned step = 0; step < test_rounds(100000, 2000000); step++) {
        uint64_t pc = 0x100 + 0x20 * random_below(&seed, 60);
        bool held = false;
        for (size_t i = 0; i < depth; i++)
            held |= pcs[i] == pc;
        if (random_below(&seed, 8) == 0)
            assert_int_equal(hl_call_stack_holds(&f->stack, hl_resumption_at(pc + 5, HL_BY_CALL)),
                             held);
        else if (depth == HL_LENGTH(pcs) || (depth && random_below(&seed, 2)))
            assert_int_equal(return_to(f, pcs[--depth] + 5), 'r');
        else
            call(f, 'r', pcs[depth++] = pc);
    }
}

static void a_stack_that_is_too_deep_loses_its_middle(void **state)
{
    fixture *f = *state;
    size_t lost = HL_MAX_FRAMES - HL_OLDEST_FRAMES - HL_NEWEST_FRAMES;
    for (size_t i = 0; i < HL_OLDEST_FRAMES; i++)
        call(f, 'o', 0x100);
    for (size_t i = 0; i < lost; i++)
        call(f, 'm', 0x200);
    for (size_t i = 0; i <= HL_NEWEST_FRAMES; i++)
        call(f, (char)('A' + i % 26), 0x300);
    assert_int_equal(f->fates[HL_FORGOTTEN], lost);
    assert_int_equal(return_to(f, 0x205), 0);
    for (size_t i = HL_NEWEST_FRAMES + 1; i--;)
        assert_int_equal(return_to(f, 0x305), 'A' + i % 26);
    assert_int_equal(return_to(f, 0x105), 'o');
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_call_returns_1_to_15_bytes_on_and_a_trap_0_to_15),
        TEST(a_return_resumes_the_newest_frame_that_it_follows_or_none),
        TEST(a_landing_resumes_a_frame_anywhere_in_its_function),
        TEST(frames_leave_newest_first_and_come_back_oldest_first),
        TEST(of_coroutines_in_the_same_code_the_longest_waiting_comes_back),
        TEST(past_the_limit_the_frames_longest_aside_are_forgotten),
        TEST(one_unwind_may_pass_over_more_frames_than_can_wait_aside),
        TEST(failed_searches_do_not_walk_a_deep_stack),
        TEST(a_search_finds_what_a_walk_of_the_whole_stack_would),
        TEST(a_stack_that_is_too_deep_loses_its_middle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
