/* The supervisor and the spawn routine under it, with shell scripts as the user's programs. */
#include "common/supervisor.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/unit.h"

enum {
    LONG_US = 60000000 /* a wait that should end for another reason */
};

/* The program's standard input and output are pipes. It can wait for us by reading its input. */
typedef struct fixture {
    hl_supervisor supervisor;
    int input, output; /* our ends */
    int reaped, sum_of_statuses, notes;
    char note[sizeof(hl_error)];
} fixture;

/* Also ends the program's input. */
static void take_note(void *context, const char *line)
{
    fixture *f = context;
    strcpy(f->note, line);
    if (!f->notes++)
        close(f->input);
}

static hl_status count_reaped(void *context, pid_t child, int wait_status, hl_error *err)
{
    fixture *f = context;
    f->reaped++;
    f->sum_of_statuses += WEXITSTATUS(wait_status);
    return HL_OK;
}

static void start_request(fixture *f, hl_spawn_request request)
{
    hl_error err;
    int in[2], out[2];
    assert_int_equal(pipe2(in, O_CLOEXEC), 0);
    assert_int_equal(pipe2(out, O_CLOEXEC), 0);
    *f = (fixture){{take_note, count_reaped, f}, .input = in[1], .output = out[0]};
    request.streams = (int[]){in[0], out[1], HL_INHERITED};
    assert_ok(hl_supervisor_open(&f->supervisor, &err));
    assert_ok(hl_supervisor_start(&f->supervisor, request, "it", &err));
    close(in[0]);
    close(out[1]);
}

static void start(fixture *f, const char *script)
{
    start_request(f, (hl_spawn_request){.argv = (const char *[]){"sh", "-c", script, NULL}});
}

static void wait_once(fixture *f, long timeout_us)
{
    hl_error err;
    assert_ok(hl_supervisor_wait(&f->supervisor, timeout_us, &err));
}

/* Waits for all children, closes the supervisor, and returns what they printed. */
static const char *finish(fixture *f)
{
    static char text[256];
    if (!f->notes)
        close(f->input);
    while (f->supervisor.has_children)
        wait_once(f, LONG_US);
    hl_supervisor_close(&f->supervisor);
    ssize_t length = read(f->output, text, sizeof text - 1);
    assert_true(length >= 0);
    text[length] = '\0';
    close(f->output);
    return text;
}

static void start_with_orphan(fixture *f)
{
    start(f, "exec 3<&0; (read line <&3; exit 4) & exit 3");
    while (f->supervisor.program)
        wait_once(f, LONG_US);
    assert_true(f->supervisor.has_children);
}

static void orphans_are_reaped_and_the_status_is_the_programs(void **state)
{
    fixture f;
    start_with_orphan(&f);
    finish(&f);
    assert_int_equal(WEXITSTATUS(f.supervisor.wait_status), 3);
    assert_int_equal(f.reaped, 2);
    assert_int_equal(f.sum_of_statuses, 3 + 4);
    assert_false(f.supervisor.interrupted || f.supervisor.abandoned);
}

static void signals_are_passed_on_and_only_some_interrupt(void **state)
{
    const struct {
        int number;
        bool passed_on, interrupts;
    } cases[] = {{SIGTERM, true, true}, {SIGUSR1, true, false}, {SIGPIPE, false, false}};
    for (size_t i = 0; i < HL_LENGTH(cases); i++) {
        fixture f;
        start(&f, "read line");
        kill(getpid(), cases[i].number);
        wait_once(&f, LONG_US);
        finish(&f);
        int status = f.supervisor.wait_status;
        assert_int_equal(WIFSIGNALED(status) ? WTERMSIG(status) : 0,
                         cases[i].passed_on ? cases[i].number : 0);
        assert_int_equal(f.supervisor.interrupted, cases[i].interrupts);
        assert_false(f.supervisor.abandoned);
    }
}

static void a_signal_after_the_programs_end_abandons_its_orphans_unharmed(void **state)
{
    fixture f;
    start_with_orphan(&f);
    kill(getpid(), SIGTERM);
    wait_once(&f, LONG_US);
    assert_true(f.supervisor.abandoned && !f.supervisor.interrupted);
    finish(&f);
    assert_int_equal(f.sum_of_statuses, 3 + 4);
}

static void orphans_are_mentioned_once(void **state)
{
    fixture f;
    start_with_orphan(&f);
    while (f.supervisor.has_children) {
        wait_once(&f, 50000);
        hl_supervisor_note_orphans(&f.supervisor);
    }
    finish(&f);
    assert_int_equal(f.notes, 1);
    assert_non_null(strstr(f.note, "left processes running"));
}

static void a_wait_says_which_descriptor_is_ready_and_then_forgets_them(void **state)
{
    hl_error err;
    fixture f;
    start(&f, "echo ready; read line");
    assert_ok(hl_supervisor_watch(&f.supervisor, f.input, &err)); /* never readable */
    assert_ok(hl_supervisor_watch(&f.supervisor, f.output, &err));
    wait_once(&f, LONG_US);
    assert_false(hl_supervisor_is_ready(&f.supervisor, 0) || f.supervisor.timed_out);
    assert_true(hl_supervisor_is_ready(&f.supervisor, 1));
    wait_once(&f, 0);
    assert_true(f.supervisor.timed_out);
    assert_string_equal(finish(&f), "ready\n");
}

static void the_program_outlives_a_failure_of_ours(void **state)
{
    fixture f;
    start(&f, "read line; exit 5");
    hl_supervisor_let_finish(&f.supervisor, "it runs on", &(hl_error){"disk full"});
    assert_string_equal(f.note, "it runs on: disk full");
    assert_int_equal(WEXITSTATUS(f.supervisor.wait_status), 5);
    finish(&f);
}

static void the_program_gets_our_signal_state_and_we_get_it_back(void **state)
{
    sigset_t mask, before;
    sigemptyset(&mask);
    sigaddset(&mask, SIGUSR2);
    sigprocmask(SIG_SETMASK, &mask, &before);
    signal(SIGCHLD, SIG_IGN);
    fixture f;
    const char *argv[] = {"sed", "-nE", "s/^Sig(Blk|Ign)://p", "/proc/self/status", NULL};
    start_request(&f, (hl_spawn_request){.argv = argv});
    char *rest;
    assert_int_equal(strtoull(finish(&f), &rest, 16), 1 << (SIGUSR2 - 1));
    assert_true(strtoull(rest, NULL, 16) & 1 << (SIGCHLD - 1));
    assert_true(signal(SIGCHLD, SIG_DFL) == SIG_IGN);
    sigprocmask(SIG_SETMASK, &before, &mask);
    assert_true(sigismember(&mask, SIGUSR2) && !sigismember(&mask, SIGTERM));
}

static void only_the_programs_environment_changes(void **state)
{
    setenv("HL_LONGER", "kept", true);
    setenv("HL_LONG", "old", true);
    setenv("HL_LIST", "old", true);
    const hl_env_change env[] = {
        {"HL_LONG", "new"}, {"HL_LIST", "new", true}, {"HL_FRESH", "new", true}, {"HL_LONGER"}, {0},
    };
    const char *argv[] = {"printenv", "HL_LONGER", "HL_LONG", "HL_LIST", "HL_FRESH", NULL};
    fixture f;
    start_request(&f, (hl_spawn_request){.argv = argv, .env = env});
    assert_string_equal(finish(&f), "kept\nnew\nnew:old\nnew\n");
    assert_string_equal(getenv("HL_LIST"), "old");
}

static void a_file_that_exec_refuses_fails_unless_asked_otherwise(void **state)
{
    hl_error err;
    const char *argv[] = {scratch_path("script"), NULL};
    write_file(argv[0], "exit 6\n", 7);
    assert_int_equal(chmod(argv[0], 0700), 0);
    fixture f = {0};
    assert_ok(hl_supervisor_open(&f.supervisor, &err));
    assert_fails(hl_supervisor_start(&f.supervisor, (hl_spawn_request){argv}, "it", &err),
                 "cannot start it: Exec format error");
    assert_int_equal(waitpid(-1, NULL, WNOHANG), -1);
    hl_supervisor_close(&f.supervisor);

    start_request(&f, (hl_spawn_request){argv, .exit_127 = true});
    finish(&f);
    assert_int_equal(WEXITSTATUS(f.supervisor.wait_status), 127);
    start_request(&f, (hl_spawn_request){argv, .shell_fallback = true});
    finish(&f);
    assert_int_equal(WEXITSTATUS(f.supervisor.wait_status), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(orphans_are_reaped_and_the_status_is_the_programs),
        cmocka_unit_test(signals_are_passed_on_and_only_some_interrupt),
        cmocka_unit_test(a_signal_after_the_programs_end_abandons_its_orphans_unharmed),
        cmocka_unit_test(orphans_are_mentioned_once),
        cmocka_unit_test(a_wait_says_which_descriptor_is_ready_and_then_forgets_them),
        cmocka_unit_test(the_program_outlives_a_failure_of_ours),
        cmocka_unit_test(the_program_gets_our_signal_state_and_we_get_it_back),
        cmocka_unit_test(only_the_programs_environment_changes),
        cmocka_unit_test(a_file_that_exec_refuses_fails_unless_asked_otherwise),
    };
    signal(SIGPIPE, SIG_DFL); /* in case whatever runs the tests ignores it */
    return cmocka_run_group_tests(tests, NULL, NULL);
}
