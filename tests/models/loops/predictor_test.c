/* The predictor of iterations, against patterns that are known and against a plain version. */
#include "models/loops/predictor.h"

#include <string.h>

#include "tests/support/unit.h"

enum {
    LENGTH = 3000
};

/* Hands it over in streaks, as the loops do. */
static hl_predictor predict(const char *text)
{
    hl_predictor predictor = {0};
    hl_iteration_history history = {0};
    for (size_t streak; *text; text += streak) {
        streak = strspn(text, (char[]){*text, 0});
        assert_true(hl_predictor_add(&predictor, &history, (uint64_t)*text, streak));
    }
    return predictor;
}

static void a_pattern_is_predicted_from_a_history_that_is_long_enough(void **state)
{
    char text[LENGTH + 1] = {0};
    for (size_t i = 0; i < LENGTH; i++)
        text[i] = "AABB"[i % 4];
    hl_predictor predictor = predict(text);
    assert_in_range(predictor.hits[0], LENGTH / 2 - 4, LENGTH / 2);
    for (size_t i = 1; i < HL_HISTORIES; i++)
        assert_in_range(predictor.hits[i], LENGTH - 12, LENGTH - 1);
    assert_int_equal(hl_predictor_estimates_from(&predictor), 0);
    hl_predictor_free(&predictor);
}

/* Each position keeps the guess and the confidence that its history has after it. */
static void predict_plainly(const char *text, uint64_t hits[HL_HISTORIES])
{
    static struct {
        char guess;
        int confidence;
    } after[HL_HISTORIES][LENGTH];
    for (size_t at = 1; text[at]; at++) {
        char guess = text[at - 1];
        for (size_t i = 0, length = 1; i < HL_HISTORIES; i++, length *= 2) {
            size_t seen = at - 1;
            while (seen >= length && memcmp(text + seen - length, text + at - length, length) != 0)
                seen--;
            int confidence = seen >= length ? after[i][seen].confidence : 0;
            guess = (char)(confidence ? after[i][seen].guess : guess);
            hits[i] += guess == text[at];
            bool keeps = confidence && (guess == text[at] || confidence > 1);
            after[i][at].guess = (char)(keeps ? guess : text[at]);
            after[i][at].confidence = !keeps              ? 2
                                      : guess == text[at] ? confidence + (confidence < 16)
                                                          : confidence - 1;
        }
    }
}

static void streaks_are_predicted_as_their_single_iterations_would_be(void **state)
{
    for (uint64_t round = 0; round < test_rounds(8, 100); round++) {
        char text[LENGTH + 1] = "A";
        uint64_t seed = round, hits[HL_HISTORIES] = {0};
        for (size_t i = 1; i < LENGTH; i++)
            text[i] = (char)(random_below(&seed, 2 + 3 * (round % 8))
                                 ? text[i - 1]
                                 : 'A' + (int)random_below(&seed, 3));
        predict_plainly(text, hits);
        hl_predictor predictor = predict(text);
        assert_memory_equal(predictor.hits, hits, sizeof hits);
        hl_predictor_free(&predictor);
    }
}

/* Five symbols make 625 histories of four, and 390,625 of eight. */
static void only_the_histories_that_overflow_are_estimates(void **state)
{
    hl_predictor predictor = {0};
    hl_iteration_history history = {0};
    uint64_t seed = 1;
    for (size_t i = 0; i < 100000; i++)
        assert_true(hl_predictor_add(&predictor, &history, random_below(&seed, 5), 1));
    assert_int_equal(hl_predictor_estimates_from(&predictor), 8);
    assert_in_range(predictor.hits[3], 19000, 21000);
    hl_predictor_free(&predictor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pattern_is_predicted_from_a_history_that_is_long_enough),
        cmocka_unit_test(streaks_are_predicted_as_their_single_iterations_would_be),
        cmocka_unit_test(only_the_histories_that_overflow_are_estimates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
