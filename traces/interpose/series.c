/* Reads the host's name, clocks and processors. */
#include "traces/interpose/series.h"

#include <sched.h>
#include <sys/random.h>
#include <unistd.h>

#include "traces/events/naming.h"
#include "traces/interpose/protocol.h"

hl_status hl_series_open(hl_series *series, const char *output, hl_error *err)
{
    *series = (hl_series){.output = output};
    if (gethostname(series->host, sizeof series->host - 1) != 0 ||
        (!hl_naming_find_job(&series->run) &&
         getrandom(&series->run, sizeof series->run, 0) != sizeof series->run))
        return hl_fail_errno(err, "cannot name the run");
    return HL_OK;
}

char *hl_series_path(const hl_series *series, size_t number)
{
    return hl_naming_path(series->output, HL_EVENTS_SUFFIX, number);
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
