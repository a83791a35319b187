/* A report shares work among its answers, and computes them on many threads. None may change. */
#include "sim/viewer/report.h"

#include <stdlib.h>
#include <string.h>

#include "sim/viewer/endpoints.h"
#include "sim/viewer/question.h"
#include "tests/support/configs.h"
#include "tests/support/traces.h"

static void ignore_progress(const char *endpoint, size_t input)
{
}

static void expect_no_rules(const char *endpoint, const char *why)
{
    assert_string_equal(endpoint, "findings"); /* they lie beside the program, not the test */
}

static json_t *report_on(const char *const *paths, const hl_config *config, size_t limit)
{
    hl_error err;
    hl_viewer viewer;
    char *html, nothing[] = "";
    size_t size;
    bool bounded;
    FILE *stream = open_memstream(&html, &size);
    hl_report_options options = {limit, ignore_progress, expect_no_rules};
    assert_ok(hl_viewer_open(&viewer, paths, config, &err));
    assert_ok(hl_report_write(&viewer, &(hl_document){nothing, nothing, nothing}, &options, stream,
                              &bounded, &err));
    assert_int_equal(fclose(stream), 0);
    assert_true(size < limit);
    json_t *data = json_loads(strstr(html, "{\"notes\":"), JSON_DISABLE_EOF_CHECK, NULL);
    free(html);
    hl_viewer_close(&viewer);
    return data;
}

/* Returns how many of the answers are of the calls in a range. */
static size_t assert_as_if_asked_alone(const char *path, size_t limit)
{
    hl_error err;
    hl_viewer server;
    hl_config config = config_with(NULL);
    const char *paths[] = {path, NULL};
    json_t *data = report_on(paths, &config, limit), *answers = json_object_get(data, "answers");
    assert_ok(hl_viewer_open(&server, paths, &config, &err));
    size_t of_calls = 0;
    for (size_t i = 0; i < json_array_size(answers); i++) {
        const char *name, *stored;
        hl_question alone = {0};
        json_t *answer;
        assert_int_equal(
            json_unpack(json_array_get(answers, i), "[sos]", &name, &alone.parameters, &stored), 0);
        assert_ok(hl_viewer_ask(&server, name, alone.parameters, &answer, &err));
        hl_question_settle(&alone, answer);
        if (strcmp(json_string_value(alone.packed), stored) != 0)
            fail_msg("answer %zu, from %s, differs", i, name);
        of_calls += strcmp(name, "range_calls") == 0;
        json_decref(alone.packed);
        json_decref(answer);
    }
    json_decref(data);
    hl_viewer_close(&server);
    return of_calls;
}

static void each_stored_answer_is_the_one_that_a_server_gives(void **state)
{
    for (unsigned seed = 1; seed <= test_rounds(1, 6); seed++) {
        trace_lines lines = random_lines(seed, 3000 * (size_t)seed, 1 + seed % 3);
        /* The whole run, at least three quarters, and more than half of 32 parts. */
        assert_true(assert_as_if_asked_alone(trace_of_lines(&lines), HL_REPORT_LIMIT) >= 21);
        free(lines.items);
    }
}

static void a_small_report_has_fewer_ranges_but_the_same_answers(void **state)
{
    trace_lines lines = random_lines(7, 3000, 2);
    assert_in_range(assert_as_if_asked_alone(trace_of_lines(&lines), 60000), 1, 20);
    free(lines.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_stored_answer_is_the_one_that_a_server_gives),
        cmocka_unit_test(a_small_report_has_fewer_ranges_but_the_same_answers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
