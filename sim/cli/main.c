/* Finds the command, runs it, and turns its outcome into a message and an exit status. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "sim/cli/commands.h"
#include "sim/cli/support/terminal.h"

enum {
    EXIT_MISUSE = 2
};

#define ADDRESS_OF(name) &cli_##name##_command,
static const cli_command *const commands[] = {CLI_COMMANDS(ADDRESS_OF)};

static void print_usage(FILE *stream)
{
    fputs("Usage: hotloop COMMAND [OPTIONS]\n\n"
          "Finds the hot paths through a program's loops, exactly and as a small hardware\n"
          "detector would, and says how close the hardware gets.\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < HL_LENGTH(commands); i++)
        fprintf(stream, "  %-10s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\n'hotloop COMMAND --help' tells more, with an example.\n", stream);
}

static hl_status dispatch(cli_call *call, hl_error *err)
{
    const char *name = call->argv[0];
    if (strcmp(name, "--version") == 0) {
        puts("hotloop " HL_VERSION);
        return HL_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return HL_OK;
    }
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

    hl_error err;
    cli_call call = {.argc = argc - 1, .argv = argv + 1};
    hl_status status = dispatch(&call, &err);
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
