/*
 * The ranks' collectors cannot talk to each other, and start before MPI does, so they read the rank
 * and the job from the launcher's environment variables.
 */
#include "traces/events/naming.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "common/array.h"
#include "common/text.h"

static bool find_rank(uint32_t *rank)
{
    static const char *const names[] = {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"};
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        const char *text = getenv(names[i]);
        uint64_t number;
        if (text && hl_text_digits(text, 10, &number) && number <= INT32_MAX) {
            *rank = (uint32_t)number;
            return true;
        }
    }
    return false;
}

bool hl_naming_find_job(uint64_t *run)
{
    static const char *const names[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                        "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
    uint32_t rank;
    if (!find_rank(&rank))
        return false;
    *run = 0;
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        const char *text = getenv(names[i]);
        *run = XXH64(text, text ? strlen(text) : 0, *run);
    }
    return true;
}

size_t hl_naming_stem_length(const char *path, const char *suffix)
{
    size_t length = strlen(path);
    size_t size = strlen(suffix);
    return length > size && strcmp(path + length - size, suffix) == 0 ? length - size : length;
}

char *hl_naming_path(const char *output, const char *suffix, size_t number)
{
    uint32_t rank = 0;
    bool is_rank = find_rank(&rank);
    if (!number && !rank)
        return strdup(output);
    struct stat status;
    if (stat(output, &status) == 0 && !S_ISREG(status.st_mode))
        return strdup("/dev/null"); /* nothing can lie beside a device or a pipe */
    int stem = (int)hl_naming_stem_length(output, suffix);
    if (is_rank && number)
        return hl_text_format("%.*s.%u.%zu%s", stem, output, rank, number, suffix);
    return hl_text_format("%.*s.%zu%s", stem, output, is_rank ? rank : number, suffix);
}
