/* How the library reports failure: a status to branch on, and one line for a person. */
#ifndef HL_COMMON_ERROR_H
#define HL_COMMON_ERROR_H

typedef enum hl_status {
    HL_OK,
    HL_END,    /* nothing more to read; not a failure */
    HL_FAILED, /* bad input, or the system refused */
    HL_MISUSE, /* the request itself is wrong: an unknown key, an impossible value */
} hl_status;

typedef struct hl_error {
    char message[1024];
} hl_error;

#define HL_PRINTF(string, first) __attribute__((format(printf, string, first)))

/* Sets the message as printf would, cut to fit. No argument may point into `err`. */
void hl_error_set(hl_error *err, const char *format, ...) HL_PRINTF(2, 3);

/* The same, followed by ": " and the text for errno. */
void hl_error_set_errno(hl_error *err, const char *format, ...) HL_PRINTF(2, 3);

/* Puts "<where>: " in front of the message. */
void hl_error_prefix(hl_error *err, const char *format, ...) HL_PRINTF(2, 3);

/* Macros, so that compilers and analysers see the status: `return hl_fail(err, "...");` */
#define hl_fail(err, ...) (hl_error_set(err, __VA_ARGS__), (hl_status)HL_FAILED)
#define hl_fail_errno(err, ...) (hl_error_set_errno(err, __VA_ARGS__), (hl_status)HL_FAILED)
#define hl_fail_memory(err) hl_fail(err, "out of memory")
#define hl_misuse(err, ...) (hl_error_set(err, __VA_ARGS__), (hl_status)HL_MISUSE)

/* Returns from the calling function with any status but HL_OK. */
#define HL_TRY(call)                                                                               \
    do {                                                                                           \
        hl_status tried_ = (call);                                                                 \
        if (tried_ != HL_OK)                                                                       \
            return tried_;                                                                         \
    } while (0)

#endif
