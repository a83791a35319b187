/* Refuses what would give a wrong answer, then builds Valgrind's command line. */
#include "sim/threads/races/launch.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/locate.h"
#include "common/text.h"
#include "sim/threads/races/stack.h"
#include "traces/symbols/linkage.h"

typedef HL_ARRAY(char *) words;

/* Takes over the word. */
static bool add(words *line, char *word)
{
    if (word && hl_array_push(line, word))
        return true;
    free(word);
    return false;
}

static bool add_all(words *line, const char *const *list)
{
    for (; list && *list; list++)
        if (!add(line, strdup(*list)))
            return false;
    return true;
}

/* Valgrind expands '%' in these names. */
static bool add_file(words *line, const char *option, const char *folder, const char *name)
{
    char escaped[2 * PATH_MAX];
    char *at = escaped;
    for (; *folder; folder++) {
        *at++ = *folder;
        if (*folder == '%')
            *at++ = '%';
    }
    *at = '\0';
    return add(line, hl_text_format("%s=%s/%s", option, escaped, name));
}

/* By their full names, since a child may start in another folder. */
static hl_status add_suppressions(words *line, const char *const *files, hl_error *err)
{
    for (char path[PATH_MAX]; files && *files; files++) {
        if (!realpath(*files, path) || access(path, R_OK) != 0)
            return hl_fail_errno(err, "%s: cannot open", *files);
        if (!add(line, hl_text_format("--suppressions=%s", path)))
            return hl_fail_memory(err);
    }
    return HL_OK;
}

static hl_status build_command(words *line, const hl_race_check *check, const char *folder,
                               hl_error *err)
{
    static const char *const ours[] = {
        "valgrind",
        "--command-line-only=yes",
        "--quiet",
        "--xml=yes",
        "--vgdb=no",
        "--trace-children=yes",
        "--fair-sched=yes", /* or a thread that spins can starve the one that it waits for */
        "--error-limit=no", /* or it stops looking after 1,000, and the XML does not say so */
        "--read-var-info=yes",
        "--gen-suppressions=all",
        "--num-callers=48",
        NULL,
    };
    bool built = add_all(line, ours) && add(line, hl_text_format("--tool=%s", check->tool)) &&
                 add_file(line, "--xml-file", folder, "%p.xml") &&
                 add_file(line, "--log-file", folder, HL_RACE_LOG);
    if (built && strcmp(check->tool, "drd") == 0)
        built = add(line, strdup("--check-stack-var=yes")); /* as Helgrind does */
    char shipped[PATH_MAX];
    HL_TRY(hl_locate_resource("races/runtimes.supp", shipped, err));
    HL_TRY(add_suppressions(line, (const char *const[]){shipped, NULL}, err));
    HL_TRY(add_suppressions(line, check->suppressions, err));
    built = built && add_all(line, check->valgrind_options) && add(line, strdup("--")) &&
            add_all(line, check->command) && hl_array_push(line, NULL);
    return built ? HL_OK : hl_fail_memory(err);
}

/* Whether the program can have our annotations. Without them, more races are doubtful. */
static bool find_annotations(hl_supervisor *supervisor, const char *program, char path[PATH_MAX])
{
    hl_error ignored;
    return !hl_program_is_32_bit(program) &&
           hl_locate_resource("races/" HL_RACE_ANNOTATIONS, path, &ignored) == HL_OK &&
           hl_supervisor_alias(supervisor, path, &ignored) == HL_OK;
}

static hl_status start(hl_supervisor *supervisor, const words *line, const hl_race_check *check,
                       const char *program, hl_error *err)
{
    HL_TRY(hl_locate_tool("valgrind", "valgrind", NULL, err));
    char library[PATH_MAX];
    const char *preload = find_annotations(supervisor, program, library) ? library : NULL;
    hl_spawn_request valgrind = {
        .argv = (const char *const *)line->items,
        .env = (hl_env_change[]){{"LD_PRELOAD", preload, .prepend = true}, {0}},
        .streams =
            check->output_to_stderr ? (int[]){HL_INHERITED, STDERR_FILENO, HL_INHERITED} : NULL,
        .exit_127 = true,
    };
    return hl_supervisor_start(supervisor, valgrind, "Valgrind", err);
}

hl_status hl_races_launch(hl_supervisor *supervisor, const hl_race_check *check, const char *folder,
                          hl_error *err)
{
    char program[PATH_MAX];
    HL_TRY(hl_locate_program(check->command[0], program, err));
    if (hl_program_is_static(program))
        return hl_fail(err,
                       "%s is statically linked, so its locks are not observable; link it "
                       "without -static",
                       check->command[0]);
    words line = {0};
    hl_status status = build_command(&line, check, folder, err);
    if (status == HL_OK)
        status = start(supervisor, &line, check, program, err);
    for (size_t i = 0; i < line.count; i++)
        free(line.items[i]);
    free(line.items);
    return status;
}
