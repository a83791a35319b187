/* Names the sides of a comparison, and picks the first two. */
#include "sim/viewer/sides.h"

#include <stdio.h>
#include <string.h>

#define WHOLE "all-"

hl_digits hl_side_name(hl_side side)
{
    hl_digits name;
    snprintf(name.text, sizeof name.text, "%s%zu", side.is_whole ? WHOLE : "", side.input->number);
    return name;
}

static bool stands_for_run(const hl_viewer_input *input)
{
    return input->run && input->run->input == input->number;
}

hl_status hl_side_find(hl_side *side, const hl_viewer *viewer, const char *name, hl_error *err)
{
    uint64_t number;
    bool is_whole = name && hl_text_starts(name, WHOLE);
    if (name && hl_text_digits(is_whole ? name + strlen(WHOLE) : name, 10, &number) &&
        number < viewer->inputs.count) {
        *side = (hl_side){&viewer->inputs.items[number], is_whole};
        if (is_whole ? stands_for_run(side->input) : side->input->kind == HL_INPUT_TRACE)
            return HL_OK;
    }
    return hl_misuse(err, "there is no such trace to compare");
}

/* A run's other processes come the heaviest first. */
static const hl_viewer_input *partner_of(const hl_viewer_input *busiest, const hl_viewer *viewer)
{
    const hl_viewer_input *heaviest = NULL;
    for (size_t i = busiest->number + 1; i < viewer->inputs.count; i++) {
        const hl_viewer_input *other = &viewer->inputs.items[i];
        if (other->run != busiest->run)
            continue;
        if (strcmp(hl_process_program(other->file), hl_process_program(busiest->file)) == 0 &&
            other->file->insns >= busiest->file->insns / 100) /* more than a fork before its exec */
            return other;
        heaviest = heaviest ? heaviest : other;
    }
    return heaviest;
}

bool hl_sides_suggest(hl_side sides[HL_SIDES], const hl_viewer *viewer)
{
    size_t found = 0;
    for (size_t i = 0; i < viewer->inputs.count && found < HL_SIDES; i++) {
        const hl_viewer_input *input = &viewer->inputs.items[i];
        if (input->kind == HL_INPUT_TRACE && (!input->run || stands_for_run(input)))
            sides[found++] = (hl_side){input, stands_for_run(input)};
    }
    if (found != 1 || !sides[0].is_whole)
        return found == HL_SIDES;
    const hl_viewer_input *busiest = sides[0].input, *partner = partner_of(busiest, viewer);
    if (!partner)
        return false;
    bool is_earlier = busiest->file < partner->file;
    sides[HL_BEFORE] = (hl_side){is_earlier ? busiest : partner, false};
    sides[HL_AFTER] = (hl_side){is_earlier ? partner : busiest, false};
    return true;
}
