/*
 * Valgrind names each file after its process, and after an exec opens the same name afresh. So that
 * races from before an exec are not lost, each file is renamed soon after it appears: to 0.seen,
 * 1.seen, and so on. Valgrind takes far longer to start a program than that takes.
 */
#include "sim/threads/races/check.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/output.h"
#include "common/scratch.h"
#include "sim/threads/races/document.h"
#include "sim/threads/races/saved_xml.h"
#include "traces/format/meta.h"

enum {
    TICK_US = 20000, /* between looks for new files */
    LOG_PIECE = 16 << 10,
};

typedef struct run {
    const hl_race_check *check;
    char scratch[PATH_MAX];
    int folder, log;
    unsigned files; /* how many have been renamed */
    hl_saved_xml saved;
    hl_supervisor supervisor;
    bool bad_dwarf, gave_up; /* from the log */
    hl_error complaint;      /* the first other thing in it */
} run;

typedef struct file_name {
    char text[24];
} file_name;

static file_name name_of(unsigned number)
{
    file_name name;
    snprintf(name.text, sizeof name.text, "%u.seen", number);
    return name;
}

static void claim_files(run *r)
{
    struct dirent **entries;
    int count = scandir(r->scratch, &entries, NULL, versionsort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (strstr(name, ".xml"))
            r->files += renameat(r->folder, name, r->folder, name_of(r->files).text) == 0;
        free(entries[i]);
    }
    if (count >= 0)
        free(entries);
}

static void take_log_line(run *r, const char *line)
{
    line += strspn(line, "=-0123456789 ");
    if (strstr(line, "dwarf2") || strstr(line, "DW_FORM") || strstr(line, "debuginfo reader"))
        r->bad_dwarf = true;
    else if (*line && !*r->complaint.message)
        hl_error_set(&r->complaint, "%.*s", (int)strlen(line) - (line[strlen(line) - 1] == ':'),
                     line);
    r->gave_up |= strstr(line, "Giving up") != NULL;
}

static void read_log(run *r)
{
    char log[LOG_PIECE];
    for (ssize_t size; (size = read(r->log, log, sizeof log - 1)) > 0;) {
        log[size] = '\0';
        char *rest = log;
        for (const char *line; (line = strtok_r(rest, "\n", &rest));)
            take_log_line(r, line);
    }
}

static void pass_on_note(void *context, const char *line)
{
    const run *r = context;
    r->check->notify(line);
}

static hl_status run_program(run *r, hl_error *err)
{
    hl_supervisor *supervisor = &r->supervisor;
    HL_TRY(hl_supervisor_open(supervisor, err));
    HL_TRY(hl_races_launch(supervisor, r->check, r->scratch, err));
    while (supervisor->has_children && !supervisor->abandoned) {
        hl_supervisor_note_orphans(supervisor);
        HL_TRY(hl_supervisor_wait(supervisor, TICK_US, err));
        claim_files(r);
        read_log(r);
    }
    return HL_OK;
}

static hl_status read_file(run *r, unsigned number, hl_races *races, hl_error *err)
{
    const char *path = hl_races_format(races, "%s/%s", r->scratch, name_of(number).text);
    FILE *stream = fopen(path, "re");
    if (!stream)
        return hl_fail_errno(err, "cannot read Valgrind's XML");
    hl_status status = hl_races_read(races, stream, NULL, err);
    if (status == HL_OK && r->check->save)
        status = hl_saved_xml_add(&r->saved, stream, err);
    fclose(stream);
    return status;
}

/* Says what went wrong in Valgrind itself, and fails if the program never ran. */
static hl_status judge_log(const run *r, const hl_races *races, hl_error *err)
{
    static const char dwarf[] =
        "this Valgrind cannot read clang's DWARF 5; compile with -gdwarf-4, "
        "or use Valgrind 3.20 or later";
    bool started = false;
    for (size_t i = 0; i < races->processes.count; i++)
        started |= races->processes.items[i].has_started;
    const char *program = r->check->command[0];
    if (!started && r->bad_dwarf)
        return hl_fail(err, "%s: %s", program, dwarf);
    if (!started || strstr(r->complaint.message, "FATAL: in suppressions"))
        return hl_fail(err, "Valgrind could not start %s%s%s", program,
                       *r->complaint.message ? ": " : "", r->complaint.message);
    hl_error note;
    if (r->bad_dwarf)
        hl_error_set(&note, "warning: %s: %s",
                     r->gave_up ? "a process was lost" : "lines and names are missing", dwarf);
    else if (strstr(r->complaint.message, "readdwarf3.c")) /* its reader of variables and types */
        hl_error_set(&note, "warning: Valgrind could not read all the debug information, so races "
                            "may lack the names of variables and of inlined functions");
    else
        hl_error_set(&note, "Valgrind says: %s", r->complaint.message);
    if (r->bad_dwarf || *r->complaint.message)
        r->check->notify(note.message);
    return HL_OK;
}

/* The loader and the shells exit with 126 or 127 when they cannot start a program. */
static void note_ending(const run *r, hl_races *races)
{
    int status = r->supervisor.wait_status;
    races->has_exited = WIFEXITED(status);
    races->exit_status = races->has_exited ? WEXITSTATUS(status) : 0;
    if (r->supervisor.interrupted || r->supervisor.abandoned) {
        races->flaw = "the run was interrupted";
    } else if (WIFSIGNALED(status)) {
        char text[128];
        hl_ending_describe((hl_ending){HL_ENDED_SIGNAL, (uint32_t)WTERMSIG(status)}, text,
                           sizeof text);
        races->flaw = hl_races_copy(races, text);
    } else if (races->exit_status == 126 || races->exit_status == 127) {
        races->flaw = hl_races_format(races, "a program could not be started (status %d)",
                                      races->exit_status);
    } else if (r->gave_up) {
        races->flaw = "Valgrind gave up on a process";
    }
}

static hl_status check_in_scratch(run *r, hl_races *races, hl_error *err)
{
    r->folder = open(r->scratch, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (r->folder < 0 || mkfifoat(r->folder, HL_RACE_LOG, S_IRUSR | S_IWUSR) != 0 ||
        (r->log = openat(r->folder, HL_RACE_LOG, O_RDWR | O_NONBLOCK | O_CLOEXEC)) < 0)
        return hl_fail_errno(err, "%s", r->scratch);
    hl_status status = run_program(r, err);
    hl_supervisor_close(&r->supervisor);
    HL_TRY(status);
    if (r->check->save)
        r->saved = hl_saved_xml_begin(r->check->save);
    for (unsigned i = 0; i < r->files; i++)
        HL_TRY(read_file(r, i, races, err));
    if (r->check->save)
        HL_TRY(hl_saved_xml_finish(&r->saved, err));
    note_ending(r, races);
    return judge_log(r, races, err);
}

hl_status hl_races_check(hl_races *races, const hl_race_check *check, hl_error *err)
{
    if (check->save)
        HL_TRY(hl_output_check(check->save, err));
    run r = {.check = check,
             .folder = -1,
             .log = -1,
             .supervisor = {.on_note = pass_on_note, .context = &r}};
    hl_status status = hl_scratch_make(r.scratch, err);
    if (status == HL_OK)
        status = check_in_scratch(&r, races, err);
    if (r.log >= 0)
        close(r.log);
    if (r.folder >= 0)
        close(r.folder);
    hl_scratch_remove(r.scratch);
    return status;
}
