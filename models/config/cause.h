/* The ways in which a detector loses accuracy. The table of keys says which key remedies which. */
#ifndef HL_MODELS_CONFIG_CAUSE_H
#define HL_MODELS_CONFIG_CAUSE_H

/* docs/commands/explain.md defines each. */
typedef enum hl_cause {
    HL_CAPACITY,
    HL_SET_CONFLICT,
    HL_LATE_ADMISSION,
    HL_ALIASING,
    HL_STACK_OVERFLOW,
    HL_FRAME_NOT_FOUND,
    HL_COUNTER_SCALING,
    HL_DROPPED_INPUT,
    HL_LOST_BRANCHES,
    HL_THREAD_SWITCH,
    HL_FILTERING,
    HL_SAMPLING,
    HL_AGEING,
} hl_cause;

enum {
    HL_CAUSE_COUNT = HL_AGEING + 1
};

#endif
