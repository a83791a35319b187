/* What a command is, and how it takes its arguments. A new one is one file and one line in
 * commands.h. */
#ifndef HL_SIM_CLI_SUPPORT_COMMAND_H
#define HL_SIM_CLI_SUPPORT_COMMAND_H

#include <stdbool.h>
#include <stdint.h>

#include "common/array.h"
#include "common/error.h"
#include "traces/symbols/binaries.h"

typedef struct cli_call cli_call;

typedef struct cli_command {
    const char *name;
    const char *summary;  /* one line, for the list of commands */
    const char *operands; /* as the usage line shows them */
    const char *about;    /* for --help, as it is printed */
    const char *example;  /* likewise */
    int operand_count;    /* exactly; or one of the two below */
    int failure_status;   /* the exit status for HL_FAILED, if not 1 */

    /* main prints the error, and exits 2 for HL_MISUSE. HL_END is success. */
    hl_status (*run)(cli_call *call, hl_error *err);
} cli_command;

enum {
    CLI_COMMAND_LINE = -1, /* a program and its arguments, so options end at the first of them */
    CLI_ANY_NUMBER = -2,
};

struct cli_call {
    const cli_command *command;
    int argc;
    char **argv;
    const char *const *operands; /* set by cli_parse; ends in NULL */
    int exit_status;             /* if the command succeeds */
    hl_binaries binaries;        /* from --binary; main frees them */
};

typedef struct cli_option {
    const char *name;
    const char *value; /* its name in --help; NULL for a flag */
    const char *help;  /* NULL for one that only hotloop itself uses */
    hl_status (*take)(void *target, const char *text, hl_error *err);
    void *target;
    char letter; /* the short form, or 0 */
} cli_option;

/* The options end with a zeroed one. After printing --help, returns HL_END. Refuses a -o that is
 * one of the operands. */
hl_status cli_parse(cli_call *call, const cli_option *options, hl_error *err);

/* Refuses an output file that is the same file as an input. */
hl_status cli_check_distinct(const char *output, const char *input, hl_error *err);

/* Ways to take an option, by the type of its target. */
hl_status cli_take_flag(void *bool_target, const char *text, hl_error *err);
hl_status cli_take_one(void *uint64_target, const char *text, hl_error *err); /* a flag too */
hl_status cli_take_text(void *string_target, const char *text, hl_error *err);
hl_status cli_take_count(void *uint64_target, const char *text, hl_error *err); /* 200M */
hl_status cli_take_positive(void *uint64_target, const char *text, hl_error *err);

/* Every use of the option, kept with a NULL after the last. The caller frees `items`. */
typedef HL_ARRAY(const char *) cli_list;
hl_status cli_take_list(void *list_target, const char *text, hl_error *err);

/* The target is an `hl_binaries *`. It stays NULL, or comes to point at the call's. */
hl_status cli_take_binary(void *pointer_target, const char *text, hl_error *err);

// clang-format off
#define CLI_BINARY_OPTION(pointer)                                                                 \
    {"binary", "FILE", "a copy of a recorded program or library, or its debug file; repeatable",   \
     cli_take_binary, pointer, 0}
// clang-format on

typedef struct cli_choice {
    const char *const *names; /* ends in NULL */
    unsigned chosen;
} cli_choice;
hl_status cli_take_choice(void *choice_target, const char *text, hl_error *err);

#endif
