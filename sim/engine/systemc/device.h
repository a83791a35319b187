/*
 * <hotloop/device.h>: the C model behind the block's registers, for virtual platforms.
 * Link with -lhotloop-device, which needs nothing but the C library.
 *
 * Devices share nothing. No two calls on one device may overlap.
 */
#ifndef HOTLOOP_DEVICE_H
#define HOTLOOP_DEVICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct hotloop_device;

enum {
    HOTLOOP_MAX_RECORD_WORDS = 7
};

/* As the RTL numbers them. I stands for indirect. */
enum hotloop_kind {
    HOTLOOP_TAKEN,
    HOTLOOP_NOT_TAKEN,
    HOTLOOP_JUMP,
    HOTLOOP_IJUMP,
    HOTLOOP_CALL,
    HOTLOOP_ICALL,
    HOTLOOP_RET,
    HOTLOOP_TRAP,
    HOTLOOP_TRAP_RET,
};

/* The block's ports branch_*_i, flush_i and mode_i. */
struct hotloop_branch {
    uint64_t pc;
    enum hotloop_kind kind;
    uint64_t next;
    uint32_t insns; /* since the previous branch, this one included */
    bool flush;     /* it is the first of another thread */
#ifdef __cplusplus
    unsigned mode = 0; /* so that an initialiser may leave it out */
#else
    unsigned mode; /* its privilege mode, 0 to 3 */
#endif
};

/*
 * A device just out of reset. `preset` is NULL or a name such as "tiny", and `keys` is NULL or such
 * as "entries=64,ways=2". On failure it returns NULL, with the reason in `why`.
 */
struct hotloop_device *hotloop_device_create(const char *preset, const char *keys, unsigned pc_bits,
                                             char *why, size_t why_size);

/*
 * Sets the block's parameters HotDepth and Multitasking, which are otherwise 0. Call it before any
 * branch or access. False, and changes nothing, for a depth above 65,536 or when memory runs out.
 */
bool hotloop_device_set_features(struct hotloop_device *device, unsigned hot_depth,
                                 bool multitasking);

/*
 * The processor retires a branch in this cycle, or in the first later one that has a lane free.
 * Cycles decide only which paths are dropped. False for an unknown kind, or when memory runs out.
 */
bool hotloop_device_retire(struct hotloop_device *device, const struct hotloop_branch *branch,
                           uint64_t cycle);

/* Offsets are in bytes. Each is false, and changes nothing, where the block gives a bus error. */
bool hotloop_device_read(const struct hotloop_device *device, uint32_t offset, uint32_t *value);
bool hotloop_device_write(struct hotloop_device *device, uint32_t offset, uint32_t value);

/*
 * The stream port: takes the oldest record out of the FIFO, and returns how many words it has.
 * Returns 0 if there is none, or if CONTROL's bit STREAM is not set.
 */
size_t hotloop_device_stream(struct hotloop_device *device,
                             uint32_t words[HOTLOOP_MAX_RECORD_WORDS]);

/* The level of irq_o. Only a branch, a write or the stream changes it. */
bool hotloop_device_irq(const struct hotloop_device *device);

void hotloop_device_free(struct hotloop_device *device); /* accepts NULL */

#ifdef __cplusplus
}
#endif

#endif
