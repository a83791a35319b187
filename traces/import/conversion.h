/* One import in progress: where an importer takes its input from, and puts its branches. */
#ifndef HL_TRACES_IMPORT_CONVERSION_H
#define HL_TRACES_IMPORT_CONVERSION_H

#include "traces/format/writer.h"
#include "traces/import/elf_code.h"
#include "traces/import/import.h"
#include "traces/import/input.h"

typedef struct hl_conversion {
    const hl_import_request *request;
    hl_input *input;
    hl_elf_code code;         /* empty without an ELF file */
    const char *architecture; /* NULL if unknown; fixed once anything is added */
    hl_import_result result;  /* so far */
    hl_writer *writer;        /* NULL until anything is added */
    bool output_failed;       /* so the input is not to blame */
} hl_conversion;

/* Called with each line in turn. */
typedef hl_status hl_line_taker(void *context, char *line, hl_error *err);
hl_status hl_conversion_read_lines(hl_conversion *conversion, hl_line_taker *take, void *context,
                                   hl_error *err);

/* A simulator that is killed stops in mid-line. If this is such a line, notes that. */
bool hl_conversion_line_is_cut(hl_conversion *conversion);

/* Fails where the count does not fit a branch's `insns`. */
hl_status hl_conversion_check_insns(uint64_t insns, hl_error *err);

hl_status hl_conversion_add(hl_conversion *conversion, uint32_t thread, hl_branch branch,
                            hl_error *err);

/* Adds a branch of thread 1 that accounts for `*insns` instructions, and zeroes that count. */
hl_status hl_conversion_add_counted(hl_conversion *conversion, hl_branch branch, uint64_t *insns,
                                    hl_error *err);

hl_status hl_conversion_add_gap(hl_conversion *conversion, hl_error *err);

/* `insns` were retired after the thread's last branch. */
hl_status hl_conversion_end_thread(hl_conversion *conversion, uint32_t thread, uint64_t insns,
                                   hl_error *err);

/* Moves the trace into place. */
hl_status hl_conversion_finish(hl_conversion *conversion, hl_error *err);

/* What a transfer to the instruction after it counts as: it neither branches nor opens a frame. */
static inline hl_kind hl_kind_falling_through(hl_kind kind)
{
    return kind == HL_TAKEN ? HL_NOT_TAKEN : kind == HL_CALL ? HL_JUMP : kind;
}

#endif
