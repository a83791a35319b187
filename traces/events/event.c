/* The words for kinds and types, as JSON and the database have them. */
#include "traces/events/event.h"

const char *hl_event_kind_name(hl_event_kind kind)
{
    static const char *const names[HL_EVENT_KINDS] = {
        [HL_EVENT_CREATE] = "create",
        [HL_EVENT_START] = "start",
        [HL_EVENT_NAME] = "name",
        [HL_EVENT_END] = "end",
        [HL_EVENT_SAMPLE] = "sample",
        [HL_EVENT_INIT] = "init",
        [HL_EVENT_DESTROY] = "destroy",
        [HL_EVENT_WAIT] = "wait",
        [HL_EVENT_RESUME] = "resume",
        [HL_EVENT_ACQUIRE] = "acquire",
        [HL_EVENT_RELEASE] = "release",
        [HL_EVENT_REFUSED] = "refused",
        [HL_EVENT_SIGNAL] = "signal",
        [HL_EVENT_REGION_BEGIN] = "region-begin",
        [HL_EVENT_REGION_END] = "region-end",
        [HL_EVENT_WORK_BEGIN] = "work-begin",
        [HL_EVENT_WORK_END] = "work-end",
        [HL_EVENT_ALLOCATE] = "allocate",
        [HL_EVENT_FREE] = "free",
        [HL_EVENT_SEND] = "send",
        [HL_EVENT_SENT] = "sent",
        [HL_EVENT_POST] = "post",
        [HL_EVENT_RECEIVE] = "receive",
        [HL_EVENT_COLLECTIVE] = "collective",
    };
    return kind < HL_EVENT_KINDS ? names[kind] : "unknown";
}

const char *hl_object_type_name(hl_object_type type)
{
    static const char *const names[HL_OBJECT_TYPES] = {
        [HL_OBJECT_NONE] = "none",
        [HL_OBJECT_MUTEX] = "mutex",
        [HL_OBJECT_RWLOCK] = "rwlock",
        [HL_OBJECT_SPIN_LOCK] = "spin-lock",
        [HL_OBJECT_SEMAPHORE] = "semaphore",
        [HL_OBJECT_CONDITION] = "condition",
        [HL_OBJECT_BARRIER] = "barrier",
        [HL_OBJECT_OMP_CRITICAL] = "omp-critical",
        [HL_OBJECT_OMP_LOCK] = "omp-lock",
        [HL_OBJECT_FUTEX] = "futex",
        [HL_OBJECT_THREAD] = "thread",
        [HL_OBJECT_SLEEP] = "sleep",
        [HL_OBJECT_OMP_BARRIER] = "omp-barrier",
        [HL_OBJECT_OMP_IDLE] = "omp-idle",
        [HL_OBJECT_MPI] = "mpi",
        [HL_OBJECT_OMP_ORDERED] = "omp-ordered",
        [HL_OBJECT_OMP_TASKS] = "omp-tasks",
    };
    return type < HL_OBJECT_TYPES ? names[type] : "unknown";
}
