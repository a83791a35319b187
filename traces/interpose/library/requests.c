/*
 * Sends events to the Valgrind tool of `hotloop record --sync`, which times them by instructions.
 * The recorder follows processes and mappings by itself, and real time means nothing under it.
 */
#include "traces/recorder/requests.h"

#include "traces/interpose/library/emit.h"

static __thread uint32_t own_number;

static uintptr_t request(uintptr_t code, uintptr_t first, uintptr_t second)
{
    return VALGRIND_DO_CLIENT_REQUEST_EXPR(0, code, first, second, 0, 0, 0);
}

bool hl_emit_open_process(bool forked)
{
    (void)forked;
    return request(HL_REQUEST_LISTENING, 0, 0);
}

bool hl_emit_open_thread(uint32_t number)
{
    own_number = number;
    return true;
}

void hl_emit(const hl_event *event)
{
    request(HL_REQUEST_EVENT, (uintptr_t)event, own_number);
}

void hl_emit_blind_spot(uint32_t bit)
{
    request(HL_REQUEST_BLIND_SPOT, bit, 0);
}

void hl_emit_rank(uint32_t rank, uint32_t ranks)
{
    request(HL_REQUEST_RANK, rank, ranks);
}

void hl_emit_close_thread(void)
{
}

void hl_emit_sample(void)
{
}

void hl_emit_new_code(void)
{
}

void hl_emit_exit(int status)
{
    (void)status;
}

void hl_emit_launch(pid_t process, const char *program, uint64_t time)
{
    (void)process, (void)program, (void)time;
}

uint64_t hl_emit_time(void)
{
    return 0;
}
