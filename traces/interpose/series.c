/* The ranks' collectors never meet, so they work out their run's number from the launcher's words.
 */
#include "traces/interpose/series.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "common/text.h"
#include "traces/events/siblings.h"
#include "traces/interpose/protocol.h"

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

static uint64_t number_of_job(void)
{
    static const char *const names[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports",
                                        "PMI_JOBID", "SLURM_JOB_ID", "SLURM_STEP_ID"};
    uint64_t hash = 0;
    for (size_t i = 0; i < HL_LENGTH(names); i++) {
        const char *text = getenv(names[i]);
        hash = XXH64(text, text ? strlen(text) : 0, hash);
    }
    return hash;
}

hl_status hl_series_open(hl_series *series, const char *output, hl_error *err)
{
    *series = (hl_series){.output = output, .run = number_of_job()};
    series->is_rank = find_rank(&series->rank);
    if (gethostname(series->host, sizeof series->host - 1) != 0 ||
        (!series->is_rank && getrandom(&series->run, sizeof series->run, 0) != sizeof series->run))
        return hl_fail_errno(err, "cannot name the run");
    return HL_OK;
}

/* Nothing can lie beside a device or a pipe. */
char *hl_series_path(const hl_series *series, size_t number)
{
    struct stat status;
    if (!number && !series->rank)
        return strdup(series->output);
    if (stat(series->output, &status) == 0 && !S_ISREG(status.st_mode))
        return strdup("/dev/null");
    if (!series->is_rank)
        return hl_sibling_name(series->output, (uint32_t)number);
    char *first = hl_sibling_name(series->output, series->rank);
    if (!first || !number)
        return first;
    char *path = hl_sibling_name(first, (uint32_t)number);
    free(first);
    return path;
}

hl_process hl_series_process(const hl_series *series, pid_t id)
{
    cpu_set_t allowed;
    bool known = sched_getaffinity(id, sizeof allowed, &allowed) == 0;
    return (hl_process){
        .clock = HL_CLOCK_NANOSECONDS,
        .epoch = hl_clock_read(CLOCK_REALTIME) - hl_clock_read(CLOCK_MONOTONIC),
        .run = series->run,
        .host = series->host,
        .processors = (uint32_t)(known ? CPU_COUNT(&allowed) : sysconf(_SC_NPROCESSORS_ONLN)),
    };
}
