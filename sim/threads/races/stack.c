/*
 * Reads a stack's frames. Those of hotloop's own annotations help to judge a race, but are
 * not shown.
 */
#include "sim/threads/races/stack.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

hl_race_frame hl_race_frame_read(hl_races *races, const hl_xml_node *frame)
{
    const char *folder = hl_xml_text(frame, "dir");
    const char *file = hl_xml_text(frame, "file");
    return (hl_race_frame){
        .address = hl_xml_number(frame, "ip"),
        .function = hl_races_copy(races, hl_xml_text(frame, "fn")),
        .module = hl_races_copy(races, hl_xml_text(frame, "obj")),
        .file = folder && file && *file != '/' ? hl_races_format(races, "%s/%s", folder, file)
                                               : hl_races_copy(races, file),
        .line = file ? (unsigned)hl_xml_number(frame, "line") : 0,
    };
}

hl_race_stack hl_race_stack_read(hl_races *races, const hl_xml_node *stack)
{
    HL_ARRAY(hl_race_frame) frames = {0};
    for (const hl_xml_node *node = hl_xml_child(stack, "frame"); node; node = node->next)
        if (hl_xml_is(node, "frame") && !hl_array_push(&frames, hl_race_frame_read(races, node)))
            races->exhausted = true;
    if (!frames.items || !hl_races_own(races, frames.items))
        return (hl_race_stack){0};
    return (hl_race_stack){frames.items, frames.count};
}

bool hl_race_frame_is_annotation(const hl_race_frame *frame)
{
    return strcmp(hl_race_file_name(frame->module), HL_RACE_ANNOTATIONS) == 0;
}

void hl_race_stack_drop_annotations(hl_race_stack *stack)
{
    size_t kept = 0;
    for (size_t i = 0; i < stack->depth; i++)
        if (!hl_race_frame_is_annotation(&stack->frames[i]))
            stack->frames[kept++] = stack->frames[i];
    stack->depth = kept;
}

const char *hl_race_frame_label(hl_races *races, hl_race_frame frame)
{
    const char *function = frame.function ? frame.function : hl_race_file_name(frame.module);
    if (frame.file)
        return hl_races_format(races, "%s (%s:%u)", function, hl_race_file_name(frame.file),
                               frame.line);
    return hl_races_format(races, "%s (0x%" PRIx64 ")", function, frame.address);
}
