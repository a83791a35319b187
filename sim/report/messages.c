/* The fields of MPI's messages, by pair of ranks and by late sender; see threads.h. */
#include <stdlib.h>

#include "sim/report/thread_field_table.h"
#include "sim/report/threads.h"
#include "sim/threads/sum_messages.h"

// clang-format off
#define PAIR(F) \
    F(sender,         COUNT, CSV SQL SHOW(1, NULL),      total->from) \
    F(receiver,       COUNT, CSV SQL SHOW(2, NULL),      total->to) \
    F(messages,       COUNT, CSV SQL SHOW(3, NULL),      total->messages) \
    F(bytes,          COUNT, CSV SQL SHOW(4, NULL),      total->bytes) \
    F(late_messages,  COUNT, CSV SQL,                    IF(timed, total->late_messages)) \
    F(late_seconds,   TIME,  CSV SQL SHOW(5, "late by"), total->late) \
    F(caused_seconds, TIME,  CSV SQL,                    total->caused)
HL_FIELDS(hl_message_fields, PAIR, .name = "Messages");

#define LATE(F) \
    F(sender,           COUNT,   CSV SQL SHOW(4, NULL),          total->from) \
    F(receiver,         COUNT,   CSV SQL SHOW(5, NULL),          total->to) \
    F(send,             SITE_NO, CSV SQL,                        total->send_site) \
    F(receive_function, TEXT,    NULLABLE CSV SQL,               receive->function) \
    F(receive_module,   TEXT,    NULLABLE,                       receive->module) \
    F(receive_file,     TEXT,    NULLABLE CSV SQL,               receive->file) \
    F(receive_line,     COUNT,   CSV SQL,                        IF(receive->line, receive->line)) \
    F(receive_where,    TEXT,    NULLABLE SHOW(6, "awaited at"), receive->where) \
    F(lateness,         EXTENT,  CSV SQL,                        total->lateness) \
    F(late_messages,    COUNT,   CSV SQL SHOW(3, "messages"),    total->late_messages) \
    F(late_seconds,     TIME,    CSV SQL SHOW(1, "lost"),        total->late) \
    F(caused_seconds,   TIME,    CSV SQL SHOW(2, "caused"),      total->caused)
HL_FIELDS(hl_late_sender_fields, LATE, .name = "LateSender",
          .screen = "*, where as sent at, receive_where",
          .csv = "*, start_seconds, end_seconds, complete");

#define PART(F) \
    F(messages,           LIST(hl_message_fields),     JSON, pairs) \
    F(total_messages,     COUNT,                       JSON, messages) \
    F(total_bytes,        COUNT,                       JSON, bytes) \
    F(unmatched_messages, COUNT,                       JSON, run->unmatched) \
    F(late_senders,       LIST(hl_late_sender_fields), JSON, senders)
static HL_FIELDS(part_fields, PART, .name = "MessagesPart");
// clang-format on

hl_status hl_json_add_messages(json_t *result, hl_thread_run *run, const hl_selection *selection,
                               size_t top, hl_error *err)
{
    bool timed = hl_run_is_timed(run);
    hl_message_totals matrix, late = {0};
    hl_status status = hl_sum_message_matrix(&matrix, run, selection, err);
    if (status == HL_OK && timed)
        status = hl_sum_late_senders(&late, run, selection, err);
    json_t *pairs = json_array(), *senders = json_array();
    uint64_t messages = 0, bytes = 0;
    for (size_t i = 0; status == HL_OK && i < matrix.count; i++) {
        const hl_message_total *total = &matrix.items[i];
        messages += total->messages;
        bytes += total->bytes;
        HL_SET_FIELDS(hl_json_new_row(pairs), PAIR);
    }
    for (size_t i = 0; status == HL_OK && i < hl_json_bound(late.count, top); i++) {
        const hl_message_total *total = &late.items[i];
        const hl_code_site *receive = hl_run_site_numbered(run, total->receive_site);
        HL_SET_FIELDS(hl_json_new_row(senders), LATE);
    }
    HL_SET_FIELDS(result, PART);
    free(matrix.items);
    free(late.items);
    return status;
}
