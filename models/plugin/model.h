/*
 * <hotloop/model.h>: your own detector, for `hotloop detect --model ./mine.so` and for sweeps.
 *
 * hotloop forms the paths; you count them. Define `hotloop_model`, and build with
 * `cc -O2 -shared -fPIC`. There is nothing to link.
 *
 * Many detectors may exist at once, on different threads, so keep all state in what `create`
 * returns. No two calls on one detector overlap.
 */
#ifndef HOTLOOP_MODEL_H
#define HOTLOOP_MODEL_H

#include <stddef.h>
#include <stdint.h>

#define HOTLOOP_MODEL_VERSION 1

/* What a path is known by. It has no padding, so memcmp compares two. */
struct hotloop_key {
    uint64_t head, signature;
    uint64_t folded; /* 0 or 1 */
};

/* One execution of a path. */
struct hotloop_path {
    struct hotloop_key key;
    uint64_t weight;
    uint64_t time; /* instructions retired when it ended */
};

struct hotloop_entry {
    struct hotloop_key key;
    uint64_t estimate; /* of the sum of its weights; 0 for a free entry */
    uint64_t since;    /* the time of the path that brought the key in */
};

struct hotloop_config {
    /* A configuration key's number, such as that of "entries"; 0 if there is no such key. */
    uint64_t (*get)(const struct hotloop_config *config, const char *key);
};

struct hotloop_model {
    uint32_t version; /* HOTLOOP_MODEL_VERSION */
    const char *name; /* in results; lower-case letters, digits, '-' and '_' */

    /* Returns NULL to refuse. Sets *bits to all that your table would store in hardware. */
    void *(*create)(const struct hotloop_config *config, uint64_t *bits);

    void (*count)(void *detector, const struct hotloop_path *paths, size_t length);

    /* Fills in up to `room` entries, which start zeroed. More paths may follow. */
    void (*read)(const void *detector, struct hotloop_entry *entries, size_t room);

    void (*destroy)(void *detector);
};

#ifdef __cplusplus
extern "C" {
#endif

extern const struct hotloop_model hotloop_model;

#ifdef __cplusplus
}
#endif

#endif
