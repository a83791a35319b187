/* The topics that the page can ask about. */
#ifndef HL_SIM_VIEWER_TOPICS_H
#define HL_SIM_VIEWER_TOPICS_H

#include "sim/viewer/topic.h"

// clang-format off
#define HL_TOPICS(X)                                                                               \
    X(inputs)                                                                                      \
    X(outline)                                                                                     \
    X(study)                                                                                       \
    X(designs)                                                                                     \
    X(runs)                                                                                        \
    X(loops)                                                                                       \
    X(loop)                                                                                        \
    X(accuracy)                                                                                    \
    X(timeline)                                                                                    \
    X(history)                                                                                     \
    X(range_paths)                                                                                 \
    X(range_loops)                                                                                 \
    X(range_calls)                                                                                 \
    X(states)                                                                                      \
    X(range_threads)                                                                               \
    X(races)                                                                                       \
    X(findings)                                                                                    \
    /* X(name) stands for hl_name_topic */
// clang-format on

#define HL_DECLARE_TOPIC(name) extern const hl_topic hl_##name##_topic;
HL_TOPICS(HL_DECLARE_TOPIC)

extern const hl_topic *const hl_topics[]; /* ends in NULL */

#endif
