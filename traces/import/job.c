/* The file is created late, since a log may name its architecture only with its first line. */
#include "traces/import/job.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PROGRESS_EVERY = 1 << 16 /* branches */
};

hl_status hl_import_job_read_lines(hl_import_job *job, hl_line_taker *take, void *context,
                                   hl_error *err)
{
    char *line;
    hl_status status;
    while ((status = hl_input_line(job->input, &line, err)) == HL_OK)
        HL_TRY(take(context, line, err));
    return status == HL_END ? HL_OK : status;
}

bool hl_import_job_line_is_cut(hl_import_job *job)
{
    bool cut = hl_input_line_is_open(job->input);
    if (cut)
        job->result.ending.kind = HL_ENDED_PARTIAL;
    return cut;
}

static hl_status note_output_status(hl_import_job *job, hl_status status)
{
    job->output_failed |= status != HL_OK;
    return status;
}

static hl_status create(hl_import_job *job, hl_error *err)
{
    const hl_elf_code *code = &job->code;
    hl_origin origin = {.architecture = job->architecture, .source = job->result.format};
    HL_TRY(hl_writer_create(&job->writer, job->request->output, &origin, err));
    for (size_t i = 0; i < code->segments.count; i++)
        HL_TRY(hl_writer_add_module(job->writer, &code->segments.items[i].module, err));
    return HL_OK;
}

static hl_status begin(hl_import_job *job, hl_error *err)
{
    return job->writer ? HL_OK : note_output_status(job, create(job, err));
}

hl_status hl_import_job_check_not_output(const hl_import_job *job, const char *source,
                                         hl_error *err)
{
    const char *output = job->request->output;
    struct stat from;
    struct stat to;
    if ((strcmp(source, "-") == 0 ? fstat(STDIN_FILENO, &from) : stat(source, &from)) == 0 &&
        stat(output, &to) == 0 && S_ISREG(to.st_mode) && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        return hl_misuse(err, "%s is also an input; write the trace to another file", output);
    return HL_OK;
}

hl_status hl_import_job_check_insns(uint64_t insns, hl_error *err)
{
    return insns <= UINT32_MAX ? HL_OK : hl_fail(err, "2^32 instructions or more without a branch");
}

hl_status hl_import_job_add(hl_import_job *job, uint32_t thread, hl_branch branch, hl_error *err)
{
    const hl_import_request *request = job->request;
    hl_position *length = &job->result.length;
    HL_TRY(begin(job, err));
    length->insns += branch.insns;
    if (++length->branches % PROGRESS_EVERY == 0 && request->on_progress)
        request->on_progress(request->context, length->branches,
                             job->input ? hl_input_progress(job->input) : 0);
    return note_output_status(job, hl_writer_add(job->writer, thread, &branch, 1, err));
}

hl_status hl_import_job_add_counted(hl_import_job *job, hl_branch branch, uint64_t *insns,
                                    hl_error *err)
{
    HL_TRY(hl_import_job_check_insns(*insns, err));
    branch.insns = (uint32_t)*insns;
    *insns = 0;
    return hl_import_job_add(job, 1, branch, err);
}

hl_status hl_import_job_add_gap(hl_import_job *job, hl_error *err)
{
    HL_TRY(begin(job, err));
    return note_output_status(job, hl_writer_add_gap(job->writer, err));
}

hl_status hl_import_job_end_thread(hl_import_job *job, uint32_t thread, uint64_t insns,
                                   hl_error *err)
{
    HL_TRY(begin(job, err));
    job->result.length.insns += insns;
    return note_output_status(job, hl_writer_end_thread(job->writer, thread, insns, err));
}

hl_status hl_import_job_finish(hl_import_job *job, hl_error *err)
{
    HL_TRY(begin(job, err));
    return note_output_status(job, hl_writer_finish(job->writer, job->result.ending, err));
}
