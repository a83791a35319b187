/* Parts of a run are columns of a ruler, so that their own rulers fit them exactly. */
#include "sim/viewer/timeline/request.h"

enum {
    STRETCHES = 32
};

hl_status hl_request_read(hl_request *request, const hl_question *question, uint64_t length,
                          hl_error *err)
{
    uint64_t thread = 0;
    *request = (hl_request){.to = length, .length = length};
    HL_TRY(hl_question_number(question, "from", &request->from, err));
    HL_TRY(hl_question_number(question, "to", &request->to, err));
    HL_TRY(hl_question_number(question, "thread", &thread, err));
    HL_TRY(hl_question_number(question, "loop", &request->focus.loop, err));
    if (request->to > length)
        request->to = length;
    if (request->from && request->from >= length)
        return hl_misuse(err, "the range starts past the end of the run");
    if (length && request->from >= request->to)
        return hl_misuse(err, "the range must start before it ends");
    if (thread > HL_MAX_THREAD)
        return hl_misuse(err, "threads are numbered from 1 to %d", HL_MAX_THREAD);
    request->focus.thread = (uint32_t)thread;
    request->focus.code = (hl_code_filter){hl_question_text(question, "function"),
                                           hl_question_text(question, "module")};
    return HL_OK;
}

hl_status hl_request_read_trace(hl_request *request, const hl_question *question, hl_error *err)
{
    return hl_request_read(request, question, hl_reader_length(question->input->reader).insns, err);
}

hl_window hl_request_window(const hl_request *request)
{
    return (hl_window){
        .skip = request->from,
        .count = request->to < request->length ? request->to - request->from : 0,
        .thread = request->focus.thread,
    };
}

static hl_status embed_parts(hl_embedding *embedding, hl_ruler parts, const char *colour,
                             hl_error *err)
{
    for (size_t i = 0; i < parts.columns; i++)
        HL_TRY(
            hl_embed(embedding,
                     json_pack("{so so ss*}", "from", hl_json_count(hl_ruler_edge(parts, i)), "to",
                               hl_json_count(hl_ruler_edge(parts, i + 1)), "colour", colour),
                     NULL, err));
    return HL_OK;
}

hl_status hl_embed_pictures(hl_embedding *embedding, uint64_t length, const char *const *colours,
                            hl_error *err)
{
    static const size_t depths[] = {1, 4, 32};
    size_t reached = 0, cost = 0;
    for (size_t i = 0; i < HL_LENGTH(depths); i++) {
        size_t room = hl_embedding_room(embedding);
        if (reached && cost / reached * depths[i] > room)
            break;
        hl_ruler parts = hl_ruler_over(0, length, depths[i]);
        for (const char *const *colour = colours; *colour; colour++)
            HL_TRY(embed_parts(embedding, parts, *colour, err));
        cost = room - hl_embedding_room(embedding);
        reached = depths[i];
    }
    hl_embedding_note(embedding, "The timeline gains no detail past a zoom of about %zu times.",
                      reached);
    return HL_OK;
}

hl_status hl_embed_stretches(hl_embedding *embedding, uint64_t length, hl_error *err)
{
    size_t room = hl_embedding_room(embedding);
    HL_TRY(hl_embed(embedding, NULL, NULL, err));
    size_t cost = room - hl_embedding_room(embedding), count = STRETCHES;
    while (count > 1 && count * cost > hl_embedding_room(embedding))
        count /= 2;
    return count > 1 ? embed_parts(embedding, hl_ruler_over(0, length, count), NULL, err) : HL_OK;
}
