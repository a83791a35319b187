/* What every command that takes a table dump shares: its options and its warnings. */
#ifndef HL_SIM_CLI_SUPPORT_DUMP_H
#define HL_SIM_CLI_SUPPORT_DUMP_H

#include "sim/cli/support/command.h"
#include "sim/hardware/decoded_dump.h"

/* Zero it first, and free programs.items. */
typedef struct cli_dump {
    cli_list programs;
    const char *records;
    uint64_t number;
} cli_dump;

// clang-format off
#define CLI_ELF_OPTION(dump)                                                                       \
    {"elf", "FILE", "the code of a dump, or FILE@ADDRESS with its load address; repeatable",       \
     cli_take_list, &(dump)->programs, 0}

#define CLI_DUMP_OPTIONS(dump)                                                                     \
    CLI_ELF_OPTION(dump),                                                                          \
    {"records", "FILE", "add the drained records that DMA stored, as raw words", cli_take_text,    \
     &(dump)->records, 0},                                                                         \
    {"dump", "N", "take the log's Nth dump; the last whole one unless given", cli_take_positive,   \
     &(dump)->number, 0}
// clang-format on

/* They point into `asked`. */
hl_dump_options cli_dump_options(const cli_dump *asked);

/*
 * Fails if the options have no dump among the operands to apply to, or if writing `output` would
 * destroy a file that they name. That may be NULL.
 */
hl_status cli_dump_check(const cli_dump *asked, const char *const *operands, const char *output,
                         hl_error *err);

/* `path` is NULL if there is only one file that they could be about. */
void cli_dump_warn(const hl_decoded_dump *opened, const char *path);

#endif
