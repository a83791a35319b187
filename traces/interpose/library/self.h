/* The library's state for the calling thread. observe.c defines it. */
#ifndef HL_TRACES_INTERPOSE_LIBRARY_SELF_H
#define HL_TRACES_INTERPOSE_LIBRARY_SELF_H

#include "traces/events/event.h"

extern __thread struct hl_self {
    unsigned muted;  /* above 0, its calls are the allocator's, MPI's or ours: not the program's */
    bool in_mpi;     /* it is within MPI, so any thread that it makes is MPI's own */
    bool creating;   /* it is within pthread_create */
    bool opening;    /* it may be loading a plug-in that plugins.c has to follow */
    bool emitting;   /* it is within emit.h, so any wrapped call comes from a signal handler */
    bool open;       /* hl_emit_open_thread has succeeded */
    bool unseen;     /* hl_emit_open_thread had no room for it */
    uint32_t number; /* 0 until it has started */
    bool waiting;    /* it is between hl_note_wait and hl_note_resume */
    hl_event wait;   /* that wait, without its stack */
} hl_self;

#endif
