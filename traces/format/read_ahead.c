/* A segment that fails is simply read again, by whoever wants it and can be told why. */
#include "traces/format/read_ahead.h"

enum {
    LEAST_BRANCHES = 1 << 17
};

static void *decode(void *context)
{
    hl_read_ahead *ahead = context;
    hl_error unheard;
    ahead->status = hl_contents_read(ahead->contents, ahead->number, &ahead->segment, &unheard);
    return NULL;
}

void hl_read_ahead_start(hl_read_ahead *ahead, hl_contents *contents, size_t number)
{
    if (contents->segments.items[number].chunk.length.branches < LEAST_BRANCHES)
        return;
    ahead->contents = contents;
    ahead->number = number;
    if (pthread_create(&ahead->thread, NULL, decode, ahead) != 0)
        ahead->contents = NULL;
}

void hl_read_ahead_stop(hl_read_ahead *ahead)
{
    if (ahead->contents)
        pthread_join(ahead->thread, NULL);
    ahead->contents = NULL;
}

hl_status hl_read_ahead_take(hl_read_ahead *ahead, hl_contents *contents, size_t number,
                             hl_segment *segment, hl_error *err)
{
    bool is_wanted = ahead->contents == contents && ahead->number == number;
    hl_read_ahead_stop(ahead);
    if (!is_wanted || ahead->status != HL_OK)
        return hl_contents_read(contents, number, segment, err);
    hl_segment spare = *segment;
    *segment = ahead->segment;
    ahead->segment = spare;
    return HL_OK;
}
