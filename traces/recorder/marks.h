/*
 * <hotloop/marks.h>: lets a program say which parts of its run `hotloop record` keeps.
 *
 *     load_input();
 *     HOTLOOP_START();
 *     solve();
 *     HOTLOOP_STOP();
 *
 * A mark acts on all threads, and may be passed any number of times. If the first one reached is
 * HOTLOOP_START, what came before it is left out. Outside the recorder a mark does nothing, in
 * about ten instructions. There is nothing to link.
 */
#ifndef HOTLOOP_MARKS_H
#define HOTLOOP_MARKS_H

#include <valgrind/valgrind.h>

#define HOTLOOP_REQUEST_START (VG_USERREQ_TOOL_BASE('H', 'L') + 0)
#define HOTLOOP_REQUEST_STOP (VG_USERREQ_TOOL_BASE('H', 'L') + 1)

#define HOTLOOP_START() VALGRIND_DO_CLIENT_REQUEST_STMT(HOTLOOP_REQUEST_START, 0, 0, 0, 0, 0)
#define HOTLOOP_STOP() VALGRIND_DO_CLIENT_REQUEST_STMT(HOTLOOP_REQUEST_STOP, 0, 0, 0, 0, 0)

#endif
