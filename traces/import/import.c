/* Chooses the importer, and sees its work through from the input to a finished file. */
#include "traces/import/import.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/text.h"
#include "traces/import/importer.h"

/* In the order in which they are tried: the strictest first. */
static const hl_importer *const importers[] = {
    &hl_champsim_importer,   /* ChampSim */
    &hl_cloudsuite_importer, /* its wider records */
    &hl_cbp2025_importer,    /* Championship Branch Prediction 2025 */
    &hl_bt9_importer,        /* and 2016 */
    &hl_qemu_importer,       /* -d exec */
    &hl_spike_importer,      /* -l, --log-commits */
    &hl_pcseq_importer,      /* pc,kind+size */
    &hl_addresses_importer,  /* pc */
    &hl_text_importer,       /* thread pc kind next insns */
};

enum {
    MAX_SAMPLED_LINE = 1024 /* detection sees only this much of each */
};

static hl_status find_importer(const char *name, const hl_importer **found, hl_error *err)
{
    hl_suggestion suggestion = {.word = name};
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        *found = importers[i];
        if (strcasecmp(name, importers[i]->name) == 0)
            return HL_OK;
        hl_suggestion_offer(&suggestion, importers[i]->name);
    }
    return hl_suggestion_refuse(&suggestion, "format", err);
}

static const hl_importer *claimant_of_bytes(const uint8_t *start, size_t size)
{
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        const hl_importer *importer = importers[i];
        if (importer->recognises && importer->recognises(start, size))
            return importer;
    }
    return NULL;
}

static const hl_importer *claimant_of_line(const uint8_t *start, size_t length)
{
    char line[MAX_SAMPLED_LINE + 1];
    if (length > MAX_SAMPLED_LINE)
        length = MAX_SAMPLED_LINE;
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        const hl_importer *importer = importers[i];
        memcpy(line, start, length);
        line[length] = '\0';
        if (importer->recognises_line &&
            importer->recognises_line(line + hl_input_mark_length(line)))
            return importer;
    }
    return NULL;
}

static const hl_importer *claimant_of_text(const uint8_t *start, size_t size)
{
    const hl_importer *found = NULL;
    for (size_t first = 0, at = 0; !found && at <= size; at++) {
        if (at < size && !start[at])
            return NULL;
        if (at == size || start[at] == '\n' || start[at] == '\r') {
            found = claimant_of_line(start + first, at - first);
            first = at + 1;
        }
    }
    return found;
}

static hl_status detect_importer(hl_input *input, const hl_importer **found, hl_error *err)
{
    const uint8_t *start;
    size_t size;
    HL_TRY(hl_input_peek(input, HL_MAX_LINE, &start, &size, err));
    if (!size)
        return hl_fail(err, "it is empty");
    if (size >= SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0)
        return hl_fail(err, "a program, not a trace; import a log of its run, with --elf");
    if (size >= 4 && memcmp(start, "\x89HLT", 4) == 0)
        return hl_fail(err, "already a hotloop trace; every command reads it as it is");
    if ((*found = claimant_of_bytes(start, size < HL_MAX_LINE ? size : HL_MAX_LINE)))
        return HL_OK;
    HL_TRY(hl_input_expect_text(input, err));
    HL_TRY(hl_input_peek(input, HL_MAX_LINE, &start, &size, err));
    if ((*found = claimant_of_text(start, size < HL_MAX_LINE ? size : HL_MAX_LINE)))
        return HL_OK;
    return hl_fail(err, "not a trace in any format that import knows; "
                        "name one with --format to see where it departs from that");
}

static hl_status open_input(hl_conversion *conversion, const hl_importer **importer, hl_error *err)
{
    HL_TRY(hl_input_open(&conversion->input, conversion->request->input, err));
    if (!*importer)
        return detect_importer(conversion->input, importer, err);
    return (*importer)->recognises_line ? hl_input_expect_text(conversion->input, err) : HL_OK;
}

static hl_status blame_input(const hl_import_request *request, hl_error *err)
{
    hl_error_prefix(err, "%s",
                    strcmp(request->input, "-") == 0 ? "standard input" : request->input);
    return HL_FAILED;
}

static hl_status spare(const char *source, const char *output, hl_error *err)
{
    struct stat from;
    struct stat to;
    if ((strcmp(source, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(source, &from)) == 0 &&
        stat(output, &to) == 0 && S_ISREG(to.st_mode) && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return hl_misuse(err, "%s is also an input; write the trace to another file", output);
    return HL_OK;
}

static hl_status load_code(hl_conversion *conversion, hl_error *err)
{
    const hl_import_request *request = conversion->request;
    for (const char *const *elf = request->elfs; elf && *elf; elf++) {
        HL_TRY(spare(*elf, request->output, err));
        HL_TRY(hl_elf_code_add(&conversion->code, *elf, err));
    }
    conversion->architecture = hl_elf_code_architecture(&conversion->code);
    return HL_OK;
}

/* Only the text form can describe a run in which nothing happened. */
static hl_status check_not_empty(const hl_import_result *result, const hl_importer *importer,
                                 hl_error *err)
{
    if (result->length.insns || result->length.branches || importer == &hl_text_importer)
        return HL_OK;
    if (result->outside)
        return hl_fail(err,
                       "none of its addresses, such as 0x%" PRIx64 ", is in the ELF file; "
                       "the program must run where it was linked (-static -no-pie)",
                       result->first_outside);
    return hl_fail(err, "holds no instruction in the %s format", importer->name);
}

static hl_status convert(hl_conversion *conversion, hl_error *err)
{
    const hl_import_request *request = conversion->request;
    const hl_importer *importer = NULL;
    if (request->format)
        HL_TRY(find_importer(request->format, &importer, err));
    HL_TRY(spare(request->input, request->output, err));
    HL_TRY(load_code(conversion, err));
    if (open_input(conversion, &importer, err) != HL_OK)
        return blame_input(request, err);
    if (importer->needs_elf && conversion->code.machine != EM_RISCV)
        return hl_misuse(err,
                         "the %s format holds only addresses: name the RISC-V program with --elf",
                         importer->name);

    conversion->result.format = importer->name;
    if (importer->convert(conversion, err) != HL_OK) {
        if (conversion->output_failed)
            return HL_FAILED;
        hl_input_locate(conversion->input, err);
        return blame_input(request, err);
    }
    if (check_not_empty(&conversion->result, importer, err) != HL_OK)
        return blame_input(request, err);
    return hl_conversion_finish(conversion, err);
}

hl_status hl_import(const hl_import_request *request, hl_import_result *result, hl_error *err)
{
    hl_conversion conversion = {.request = request, .result.ending.kind = HL_ENDED_INPUT};
    hl_status status = convert(&conversion, err);
    *result = conversion.result;
    hl_writer_free(conversion.writer);
    hl_input_close(conversion.input);
    hl_elf_code_free(&conversion.code);
    return status;
}
