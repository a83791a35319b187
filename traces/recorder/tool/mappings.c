/* Remembers which addresses the collector knows, and forgets them when they are mapped anew. */
#include "traces/recorder/tool/mappings.h"

#include "traces/recorder/tool/channel.h"
#include "traces/recorder/tool/sync.h"

static RangeMap *announced;

static void forget(Addr start, SizeT size)
{
    if (size)
        VG_(bindRangeMap)(announced, start, start + size - 1, False);
}

static void mapped(Addr start, SizeT size, Bool readable, Bool writable, Bool executable,
                   ULong debug_info)
{
    forget(start, size);
    hl_sync_note_mapping(start, size);
}

static void moved(Addr from, Addr to, SizeT size)
{
    forget(to, size);
}

void hl_mappings_track(void)
{
    announced = VG_(newRangeMap)(VG_(malloc), "hotloop.announced", VG_(free), False);
    VG_(track_new_mem_mmap)(mapped);
    VG_(track_copy_mem_remap)(moved);
}

void hl_mappings_report(Addr code)
{
    UWord first, last, known;
    VG_(lookupRangeMap)(&first, &last, &known, announced, code);
    const NSegment *segment = known ? NULL : VG_(am_find_nsegment)(code);
    if (!segment)
        return;
    VG_(bindRangeMap)(announced, segment->start, segment->end, True);

    const HChar *path = VG_(am_get_filename)(segment);
    hl_module_message module = {segment->start, (uint64_t)segment->end + 1,
                                path ? (uint64_t)segment->offset : 0, segment->ino, code};
    hl_channel_send(HL_MSG_MODULE, &module, sizeof module, path, path ? VG_(strlen)(path) : 0);
    if (path)
        hl_channel_flush(); /* it must read the build id before the file can be replaced */
}

/*
 * Keeps Valgrind from reading debug information. Names are looked up later and elsewhere; here that
 * would only slow the start, and Valgrind 3.19 aborts on clang's DWARF 5.
 */
ULong WRAPPER(di_notify_mmap)(Addr address, Bool allow_valgrind_files, Int fd)
{
    return 0;
}
