/* Passes each question to its topic, with the input that it names. */
#include "sim/viewer/viewer.h"

#include <stdlib.h>
#include <string.h>

#include "sim/viewer/topics.h"

#define ADDRESS_OF(name) &hl_##name##_topic,
const hl_topic *const hl_topics[] = {HL_TOPICS(ADDRESS_OF) NULL};

/* If the viewer keeps the input, it leaves a zeroed one in its place. */
static hl_status add(hl_viewer *viewer, hl_viewer_input *input, hl_error *err)
{
    for (size_t i = 0; i < viewer->inputs.count; i++)
        if (hl_viewer_input_same_run(&viewer->inputs.items[i], input))
            return hl_viewer_input_join(&viewer->inputs.items[i], input, err);
    input->number = viewer->inputs.count;
    if (!hl_array_push(&viewer->inputs, *input))
        return hl_fail_memory(err);
    *input = (hl_viewer_input){0};
    return HL_OK;
}

hl_status hl_viewer_open(hl_viewer *viewer, const char *const *paths, const hl_config *config,
                         hl_error *err)
{
    *viewer = (hl_viewer){.config = *config};
    hl_status status = HL_OK;
    for (; *paths && status == HL_OK; paths++) {
        hl_viewer_input input;
        status = hl_viewer_input_open(&input, *paths, &viewer->config, err);
        if (status == HL_OK)
            status = add(viewer, &input, err);
        hl_viewer_input_close(&input);
    }
    return status;
}

static hl_status find_input(hl_question *question, const hl_topic *topic, hl_error *err)
{
    uint64_t number = 0;
    HL_TRY(hl_question_number(question, "input", &number, err));
    if (number >= question->viewer->inputs.count)
        return hl_misuse(err, "there is no such input");
    question->input = &question->viewer->inputs.items[number];
    if (!(question->input->kind & topic->kinds))
        return hl_misuse(err, "%s has no %s", question->input->path, topic->name);
    return HL_OK;
}

hl_status hl_viewer_ask(hl_viewer *viewer, const char *topic, const json_t *parameters,
                        json_t **answer, hl_error *err)
{
    hl_question question = {.viewer = viewer, .parameters = parameters};
    *answer = NULL;
    for (const hl_topic *const *known = hl_topics; *known; known++) {
        if (strcmp((*known)->name, topic) != 0)
            continue;
        if ((*known)->kinds)
            HL_TRY(find_input(&question, *known, err));
        HL_TRY((*known)->answer(&question, answer, err));
        return *answer ? HL_OK : hl_fail(err, "%s: the answer could not be put as JSON", topic);
    }
    return hl_misuse(err, "there is no such topic");
}

char *hl_viewer_spell(const json_t *answer)
{
    return json_dumps(answer, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
}

void hl_viewer_close(hl_viewer *viewer)
{
    for (size_t i = 0; i < viewer->inputs.count; i++)
        hl_viewer_input_close(&viewer->inputs.items[i]);
    free(viewer->inputs.items);
    *viewer = (hl_viewer){0};
}
