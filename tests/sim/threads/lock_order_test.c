/* Which cycles in the order of locks are potential deadlocks. */
#include <ctype.h>

#include "tests/sim/threads/runs.h"

/*
 * Each word is a thread's number and what it does next. Letters are locks, taken in turn and then
 * all released: a capital is for reading, and one after '?' is only tried. "+2" makes thread 2,
 * "-2" joins it, and '|' is a barrier that it passes with the thread named after it.
 */
static void write_word(FILE *out, unsigned *time, const char *word)
{
    char *rest;
    unsigned long thread = strtoul(word, &rest, 10), other = strtoul(rest + 1, NULL, 10);
    unsigned now = ++*time;
    if (*rest == '+') {
        fprintf(out, "%u %lu create %lu\n", now, thread, other);
    } else if (*rest == '-') {
        fprintf(out, "%u %lu end\n%u %lu wait thread %lu\n%u %lu resume thread %lu\n", now, other,
                now, thread, other, now, thread, other);
    } else if (*rest == '|') {
        for (int i = 0; i < 4; i++)
            fprintf(out, "%u %lu %s barrier 0x1\n", now, i % 2 ? other : thread,
                    i < 2 ? "wait" : "resume");
    } else {
        for (const char *lock = rest; *lock; lock++)
            if (*lock != '?')
                fprintf(out, "%u %lu acquire rwlock %d at=%d %s %s\n", now, thread, tolower(*lock),
                        *lock, isupper(*lock) ? "shared" : "", lock[-1] == '?' ? "try" : "");
        for (const char *lock = rest; *lock; lock++)
            if (*lock != '?')
                fprintf(out, "%u %lu release rwlock %d\n", now, thread, tolower(*lock));
    }
}

static hl_thread_run *run_of_words(const char *words)
{
    char *text, *copy = strdup(words), *rest = copy;
    size_t size;
    unsigned time = 0;
    FILE *out = open_memstream(&text, &size);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        write_word(out, &time, word);
    fclose(out);
    hl_thread_run *run = run_of(text);
    free(text);
    free(copy);
    return run;
}

/* `expected` has each step's thread, lock held and lock wanted, and ';' after each cycle. */
static void assert_cycles(const char *words, const char *expected)
{
    hl_thread_run *run = run_of_words(words);
    char found[256] = "", *at = found;
    for (size_t i = 0; i < run->deadlocks.count; i++) {
        const hl_deadlock *deadlock = &run->deadlocks.items[i];
        assert_false(deadlock->actual);
        for (size_t j = 0; j < deadlock->steps.count; j++) {
            hl_cycle_step step = deadlock->steps.items[j];
            at += sprintf(at, "%s%u%c%c", j ? " " : "", run->threads.items[step.thread].id,
                          (int)run->objects.items[step.held].address,
                          (int)run->objects.items[step.wanted].address);
        }
        at = stpcpy(at, ";");
    }
    assert_string_equal(found, expected);
    assert_false(run->orders_unsearched);
    hl_thread_run_free(run);
}

static void opposite_orders_in_two_threads_are_a_deadlock(void **state)
{
    assert_cycles("1ab 2ba", "1ab 2ba;");
    assert_cycles("1ab 2ab", "");
    assert_cycles("1acb 2bda", "1ab 2ba;");
}

static void a_cycle_needs_a_thread_for_each_step(void **state)
{
    assert_cycles("1ab 1ba", "");
    assert_cycles("1ab 2bc 3cd 4de 5ea", "1ab 2bc 3cd 4de 5ea;");
    assert_cycles("1ab 2bc 1ca", "");
    assert_cycles("1ab 1ba 2ba", "1ab 2ba;");
}

static void a_common_lock_guards_a_cycle_unless_both_only_read_it(void **state)
{
    assert_cycles("1gab 2gba", "");
    assert_cycles("1Gab 2gba", "");
    assert_cycles("1Gab 2Gba", "1ab 2ba;");
    assert_cycles("1gab 2hba", "1ab 2ba;");
    assert_cycles("1gab 2gba 2ba", "1ab 2ba;");
    assert_cycles("1gab 2bc 3gca", "");
}

static void a_try_waits_for_nobody_but_can_be_waited_for(void **state)
{
    assert_cycles("1ab 2b?a", "");
    assert_cycles("1?ab 2?ba", "1ab 2ba;");
}

static void readers_do_not_wait_for_readers(void **state)
{
    assert_cycles("1AB 2BA", "");
    assert_cycles("1aB 2Ba", "");
    assert_cycles("1Ab 2bA", "");
    assert_cycles("1Ab 2Ba", "1ab 2ba;");
}

static void creation_and_joins_order_the_steps(void **state)
{
    assert_cycles("1ab 1+2 2ba", "");
    assert_cycles("1+2 1ab 2ba", "1ab 2ba;");
    assert_cycles("1ab 1+2 1ab 2ba", "1ab 2ba;");
    assert_cycles("1+2 2ab 1-2 1ba", "");
    assert_cycles("1+2 2ab 1-2 1+3 3ba", "");
    assert_cycles("1+2 1+3 2ab 1-2 3ba", "2ab 3ba;");
    assert_cycles("1ab 1+2 2+3 3ba", "");
}

static void a_barrier_orders_those_that_pass_it(void **state)
{
    assert_cycles("1ab 1|2 2ba", "");
    assert_cycles("1ab 2|1 2ba", "");
    assert_cycles("1ab 2|3 2ba", "1ab 2ba;");
    assert_cycles("1ab 1|2 1ab 2ba", "1ab 2ba;");
}

static void one_fault_is_told_once_and_two_twice(void **state)
{
    assert_cycles("1ab 2ba 3ab 4ba 1ab", "1ab 2ba;");
    assert_cycles("1ab 2ba 1cd 2dc", "1ab 2ba;1cd 2dc;");
}

/* Every chain through these would be tried, were they not peeled off first. */
static void a_single_order_of_many_locks_is_searched_in_full(void **state)
{
    char words[16384] = "";
    for (int thread = 1; thread <= 20; thread++)
        for (int lock = 'a'; lock < 'y'; lock++)
            sprintf(strchr(words, '\0'), "%d%c%c %d%c%c ", thread, lock, lock + 1, thread, lock,
                    lock + 2);
    assert_cycles(words, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(opposite_orders_in_two_threads_are_a_deadlock),
        cmocka_unit_test(a_cycle_needs_a_thread_for_each_step),
        cmocka_unit_test(a_common_lock_guards_a_cycle_unless_both_only_read_it),
        cmocka_unit_test(a_try_waits_for_nobody_but_can_be_waited_for),
        cmocka_unit_test(readers_do_not_wait_for_readers),
        cmocka_unit_test(creation_and_joins_order_the_steps),
        cmocka_unit_test(a_barrier_orders_those_that_pass_it),
        cmocka_unit_test(one_fault_is_told_once_and_two_twice),
        cmocka_unit_test(a_single_order_of_many_locks_is_searched_in_full),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
