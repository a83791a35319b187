/* Chooses the importer, runs it on the input, and finishes the trace file. */
#include "traces/import/import.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "common/text.h"
#include "traces/import/importer.h"
#include "traces/import/refusals.h"

/* In the order in which they are tried: the strictest first. */
static const hl_importer *const importers[] = {
    &hl_drmemtrace_importer, /* DynamoRIO */
    &hl_champsim_importer,   /* ChampSim */
    &hl_cloudsuite_importer, /* its wider records */
    &hl_cbp2025_importer,    /* Championship Branch Prediction 2025 */
    &hl_bt9_importer,        /* and 2016 */
    &hl_qemu_importer,       /* -d exec */
    &hl_spike_importer,      /* -l, --log-commits */
    &hl_cva6_importer,       /* trace_hart_0.dasm, .log */
    &hl_ibex_importer,       /* trace_core_00000000.log */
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

static const hl_importer *importer_for_bytes(const uint8_t *start, size_t size)
{
    for (size_t i = 0; i < HL_LENGTH(importers); i++) {
        const hl_importer *importer = importers[i];
        if (importer->recognises && importer->recognises(start, size))
            return importer;
    }
    return NULL;
}

static const hl_importer *importer_for_line(const uint8_t *start, size_t length)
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

static const hl_importer *importer_for_text(const uint8_t *start, size_t size)
{
    const hl_importer *found = NULL;
    for (size_t first = 0, at = 0; !found && at <= size; at++) {
        if (at < size && !start[at])
            return NULL;
        if (at == size || start[at] == '\n' || start[at] == '\r') {
            found = importer_for_line(start + first, at - first);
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
    const char *refusal = hl_refusal_by_signature(start, size);
    if (refusal)
        return hl_fail(err, "%s", refusal);
    if ((*found = importer_for_bytes(start, size < HL_MAX_LINE ? size : HL_MAX_LINE)))
        return HL_OK;
    HL_TRY(hl_input_expect_text(input, err));
    HL_TRY(hl_input_peek(input, HL_MAX_LINE, &start, &size, err));
    if ((*found = importer_for_text(start, size < HL_MAX_LINE ? size : HL_MAX_LINE)))
        return HL_OK;
    if ((refusal = hl_refusal_by_contents(start, size < HL_MAX_LINE ? size : HL_MAX_LINE)))
        return hl_fail(err, "%s", refusal);
    return hl_fail(err, "not a trace in any format that import knows; "
                        "name one with --format to see where it departs from that");
}

static bool is_folder(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static hl_status open_input(hl_import_job *job, const hl_importer **importer, hl_error *err)
{
    if (is_folder(job->request->input) && (!*importer || *importer == &hl_drmemtrace_importer)) {
        *importer = &hl_drmemtrace_importer;
        return HL_OK;
    }
    HL_TRY(hl_input_open(&job->input, job->request->input, err));
    if (!*importer)
        return detect_importer(job->input, importer, err);
    return (*importer)->recognises_line ? hl_input_expect_text(job->input, err) : HL_OK;
}

static hl_status prefix_input_name(const hl_import_request *request, hl_error *err)
{
    hl_error_prefix(err, "%s",
                    strcmp(request->input, "-") == 0 ? "standard input" : request->input);
    return HL_FAILED;
}

static hl_status load_code(hl_import_job *job, hl_error *err)
{
    const hl_import_request *request = job->request;
    for (const char *const *elf = request->elfs; elf && *elf; elf++) {
        HL_TRY(hl_import_job_check_not_output(job, *elf, err));
        HL_TRY(hl_elf_code_add(&job->code, *elf, err));
    }
    job->architecture = hl_elf_code_architecture(&job->code);
    return HL_OK;
}

/* Such a log does not say which machine it is of. */
static hl_status check_code(const hl_import_job *job, const hl_importer *importer, hl_error *err)
{
    if (!importer->needs_elf || job->code.machine == EM_RISCV)
        return HL_OK;
    if (!job->code.files.count)
        return hl_misuse(err,
                         "the %s format holds only addresses, and is read only for RISC-V: name "
                         "such a program with --elf, or run any other under 'hotloop record'",
                         importer->name);
    return hl_fail(err,
                   "%s is for %s, and the %s format is read only for RISC-V; 'hotloop record' "
                   "runs x86, Arm and AArch64 programs and firmware itself",
                   job->request->elfs[0], job->architecture ? job->architecture : "another machine",
                   importer->name);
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

static hl_status convert(hl_import_job *job, hl_error *err)
{
    const hl_import_request *request = job->request;
    const hl_importer *importer = NULL;
    if (request->format)
        HL_TRY(find_importer(request->format, &importer, err));
    HL_TRY(hl_import_job_check_not_output(job, request->input, err));
    HL_TRY(load_code(job, err));
    if (open_input(job, &importer, err) != HL_OK)
        return prefix_input_name(request, err);
    HL_TRY(check_code(job, importer, err));

    job->result.format = importer->name;
    if (importer->convert(job, err) != HL_OK) {
        if (job->output_failed)
            return HL_FAILED;
        if (job->input)
            hl_input_locate(job->input, err);
        return prefix_input_name(request, err);
    }
    if (check_not_empty(&job->result, importer, err) != HL_OK)
        return prefix_input_name(request, err);
    return hl_import_job_finish(job, err);
}

hl_status hl_import(const hl_import_request *request, hl_import_result *result, hl_error *err)
{
    hl_import_job job = {.request = request, .result.ending.kind = HL_ENDED_INPUT};
    hl_status status = convert(&job, err);
    *result = job.result;
    hl_writer_free(job.writer);
    hl_input_close(job.input);
    hl_elf_code_free(&job.code);
    return status;
}
