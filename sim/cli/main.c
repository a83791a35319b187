/* Finds the command, runs it, and turns its outcome into a message and an exit status. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "common/cleanup.h"
#include "common/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"

enum {
    EXIT_MISUSE = 2
};

#define ADDRESS_OF(name) &cli_##name##_command,
static const cli_command *const commands[] = {CLI_COMMANDS(CLI_NO_HEADING, ADDRESS_OF)};

/* The manual page and the shell's completion take each indented line for a command. */
static void print_usage(FILE *stream)
{
    fputs("Usage: hotloop COMMAND [OPTIONS]\n\n"
          "Finds the hot paths through a program's loops, exactly and as a small hardware\n"
          "detector would, and says how close the hardware gets.\n",
          stream);
#define PRINT_HEADING(text) fprintf(stream, "\n%s:\n", text);
#define PRINT_COMMAND(name) fprintf(stream, "  %-10s%s\n", #name, cli_##name##_command.summary);
    CLI_COMMANDS(PRINT_HEADING, PRINT_COMMAND)
    fputs("\n'hotloop help COMMAND' tells more, with an example.\n", stream);
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static hl_status run_command(cli_call *call, hl_error *err)
{
    const char *name = call->argv[0];
    hl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < HL_LENGTH(commands); i++) {
        if (strcmp(name, commands[i]->name) == 0) {
            call->command = commands[i];
            return commands[i]->run(call, err);
        }
        hl_suggestion_offer(&suggestion, commands[i]->name);
    }
    return hl_suggestion_refuse(&suggestion, "command", err);
}

/* Only a command knows its options, so `help COMMAND` runs `COMMAND --help`. */
static hl_status help(const cli_call *call, hl_error *err)
{
    if (call->argc == 1 || asks_for_help(call->argv[1])) {
        print_usage(stdout);
        return HL_OK;
    }
    if (call->argc > 2)
        return hl_misuse(err, "unexpected '%s'; usage: hotloop help [COMMAND]", call->argv[2]);
    char option[] = "--help";
    char *words[] = {call->argv[1], option, NULL};
    return run_command(&(cli_call){.argc = 2, .argv = words}, err);
}

static hl_status dispatch(cli_call *call, hl_error *err)
{
    if (strcmp(call->argv[0], "--version") == 0) {
        puts("hotloop " HL_VERSION);
        return HL_OK;
    }
    return asks_for_help(call->argv[0]) ? help(call, err) : run_command(call, err);
}

/* Results are built with many small Jansson calls; none may go missing unnoticed. */
static void *allocate_or_exit(size_t size)
{
    void *memory = malloc(size);
    if (!memory) {
        cli_say("out of memory");
        exit(EXIT_FAILURE);
    }
    return memory;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_MISUSE;
    }
    setvbuf(stderr, NULL, _IOLBF, 0);
    json_set_alloc_funcs(allocate_or_exit, free);
    hl_cleanup_catch_signals();

    hl_error err;
    cli_call call = {.argc = argc - 1, .argv = argv + 1};
    hl_status status = dispatch(&call, &err);
    free(call.binaries.items);
    bool succeeded = status == HL_OK || status == HL_END;
    if (succeeded && (fflush(stdout) != 0 || ferror(stdout)))
        status = hl_fail_errno(&err, "cannot write to standard output");
    else if (succeeded)
        return call.exit_status;

    cli_say("%s", err.message);
    if (status == HL_MISUSE)
        return EXIT_MISUSE;
    return call.command && call.command->failure_status ? call.command->failure_status
                                                        : EXIT_FAILURE;
}
