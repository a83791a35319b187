/* The text form that `dump` prints: "thread pc kind next insns" on each line. */
#include <string.h>

#include "common/text.h"
#include "traces/format/text.h"
#include "traces/import/importer.h"

enum {
    THREAD,
    PC,
    KIND,
    NEXT,
    INSNS,
    FIELDS
};

static bool is_text(const uint8_t *start, size_t size)
{
    return !memchr(start, '\0', size);
}

static hl_status parse_address(const char *text, uint64_t *address, hl_error *err)
{
    bool prefixed = strncasecmp(text, "0x", 2) == 0;
    if ((prefixed || strcmp(text, "0") == 0) && hl_text_digits(text + 2 * prefixed, 16, address))
        return HL_OK;
    return hl_fail(err, "'%.40s' is not an address such as 0x401010", text);
}

static hl_status parse_kind(const char *text, hl_kind *kind, hl_error *err)
{
    hl_suggestion suggestion = {.word = text};
    for (*kind = 0; *kind <= HL_TRAP_RET; (*kind)++)
        if (strcasecmp(text, hl_kind_name(*kind)) == 0)
            return HL_OK;
    for (*kind = 0; *kind <= HL_TRAP_RET; (*kind)++)
        hl_suggestion_offer(&suggestion, hl_kind_name(*kind));
    return hl_suggestion_refuse(&suggestion, "kind", err);
}

static hl_status convert_line(hl_conversion *conversion, char *line, hl_error *err)
{
    if (strcmp(line, HL_TEXT_GAP) == 0)
        return hl_writer_add_gap(conversion->writer, err);
    line[strcspn(line, "#")] = '\0';
    char *fields[FIELDS];
    size_t count = 0;
    for (char *field; (field = strtok_r(line, " \t,", &line)); count++)
        if (count < FIELDS)
            fields[count] = field;
    if (!count || (!conversion->branches && strcasecmp(fields[THREAD], "thread") == 0))
        return HL_OK;
    if (count != FIELDS)
        return hl_fail(err, "%zu fields, not the 5 of 'thread pc kind next insns'", count);

    hl_branch branch;
    uint64_t thread;
    uint64_t insns;
    if (!hl_text_digits(fields[THREAD], 10, &thread) || !thread || thread > HL_MAX_THREAD)
        return hl_fail(err, "'%.40s' is not a thread from 1 to %d", fields[THREAD], HL_MAX_THREAD);
    HL_TRY(parse_address(fields[PC], &branch.pc, err));
    HL_TRY(parse_kind(fields[KIND], &branch.kind, err));
    HL_TRY(parse_address(fields[NEXT], &branch.next, err));
    if (!hl_text_digits(fields[INSNS], 10, &insns) || insns > UINT32_MAX)
        return hl_fail(err, "'%.40s' is not an instruction count below 2^32", fields[INSNS]);
    branch.insns = (uint32_t)insns;
    return hl_conversion_add(conversion, (uint32_t)thread, branch, err);
}

static hl_status convert_text(hl_conversion *conversion, hl_error *err)
{
    char *line;
    hl_status status;
    while ((status = hl_input_line(conversion->input, &line, err)) == HL_OK)
        HL_TRY(convert_line(conversion, line, err));
    return status == HL_END ? HL_OK : status;
}

const hl_importer hl_text_importer = {
    .name = "text",
    .recognises = is_text,
    .convert = convert_text,
};
