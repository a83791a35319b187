/* The client requests by which the interposing library tells the Valgrind tool what it sees. */
#ifndef HL_TRACES_RECORDER_REQUESTS_H
#define HL_TRACES_RECORDER_REQUESTS_H

#include <valgrind/valgrind.h>

#include "traces/recorder/marks.h"

enum {
    HL_REQUEST_LISTENING = HOTLOOP_REQUEST_START + 0x100, /* answers 1 under `record --sync` */
    HL_REQUEST_EVENT,      /* an hl_event's address, and the library's number for the thread */
    HL_REQUEST_BLIND_SPOT, /* its bit */
    HL_REQUEST_RANK,       /* the rank, and how many there are */
};

#endif
