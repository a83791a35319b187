/* naming.h has the rules for the names. */
#include "traces/events/run_output.h"

#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include "common/output.h"

hl_status hl_run_output_prepare(hl_run_output *output, const char *path, const char *suffix,
                                hl_error *err)
{
    *output = (hl_run_output){.path = path, .suffix = suffix};
    if (!hl_naming_find_job(&output->run) &&
        getrandom(&output->run, sizeof output->run, 0) != sizeof output->run)
        return hl_fail_errno(err, "cannot name the run");
    char *first = hl_run_output_path(output, 0);
    hl_input_kind kind = strcmp(suffix, HL_EVENTS_SUFFIX) == 0 ? HL_INPUT_EVENTS : HL_INPUT_TRACE;
    hl_status status = first ? hl_output_check_as(first, kind, err) : hl_fail_memory(err);
    free(first);
    return status;
}

char *hl_run_output_path(const hl_run_output *output, size_t number)
{
    return hl_naming_path(output->path, output->suffix, number);
}
