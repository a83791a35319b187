/*
 * Prints an event file for awk. Each event is a line of tab-separated fields:
 *
 *     thread kind type flags object value extra peer tag communicator bytes text function line time
 *
 * An object that is a variable goes by its name. The function and line are the program's own. Given
 * a second argument, it prints each wait's whole stack instead. Facts of the process come first.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "traces/events/reader.h"
#include "traces/events/site.h"

static void print_flags(unsigned flags)
{
    static const char *const names[] = {"shared",    "try",      "timed",  "failed",
                                        "broadcast", "implicit", "runtime"};
    for (size_t i = 0; i < HL_LENGTH(names); i++)
        if (flags >> i & 1)
            printf("%s%s", names[i], flags >> i > 1 ? "+" : "");
    printf("%s\t", flags ? "" : "-");
}

static void print_event(hl_symbols *symbols, const hl_event *event)
{
    printf("%u\t%s\t%s\t", event->thread, hl_event_kind_name(event->kind),
           hl_object_type_name(event->type));
    print_flags(event->flags);
    char *variable = hl_symbols_variable(symbols, event->object, event->position);
    if (variable)
        printf("%s", variable);
    else
        printf("%" PRIu64, event->object);
    free(variable);
    const hl_message *message = &event->message;
    hl_frame site = hl_site_of(symbols, event->stack, event->position).frame;
    printf(
        "\t%" PRIu64 "\t%" PRIu64 "\t%d\t%d\t%" PRIu64 "\t%" PRIu64 "\t%s\t%s\t%u\t%" PRIu64 "\n",
        event->value, event->extra, message->peer, message->tag, message->communicator,
        message->bytes, event->text ? event->text : "-", site.function, site.at.line, event->time);
}

static void print_stack(hl_symbols *symbols, const hl_event *event)
{
    for (uint32_t i = 0; i < event->stack.depth; i++)
        printf("%s%c", hl_symbols_place(symbols, event->stack.frames[i], event->position).label,
               i + 1 < event->stack.depth ? ' ' : '\n');
}

static void print_process(const hl_event_reader *reader)
{
    const hl_process *process = hl_event_reader_process(reader);
    const hl_meta *meta = hl_event_reader_meta(reader);
    char ending[128];
    hl_ending_describe(meta->ending, ending, sizeof ending);
    const char *flaw = hl_event_reader_flaw(reader);
    printf("#program\t%s\n#ending\t%s\n#blind\t%u\n#rank\t%u/%u\n#run\t%" PRIu64 "\n",
           meta->origin.command[0], flaw ? flaw : ending, process->blind_spots, process->rank,
           process->ranks, process->run);
    for (size_t i = 0; i < process->deadlock.count; i++)
        printf("#deadlock\t%u:%s\n", process->deadlock.items[i].wait.thread,
               hl_object_type_name(process->deadlock.items[i].wait.type));
}

static hl_status print_file(hl_event_reader *reader, bool stacks, hl_error *err)
{
    hl_symbols *symbols;
    HL_TRY(hl_symbols_create(&symbols, &hl_event_reader_meta(reader)->modules, err));
    if (!stacks)
        print_process(reader);
    hl_event_batch batch;
    hl_status status;
    while ((status = hl_event_reader_next(reader, &batch, err)) == HL_OK)
        for (size_t i = 0; i < batch.count; i++)
            if (!stacks || batch.events[i].kind == HL_EVENT_WAIT)
                (stacks ? print_stack : print_event)(symbols, &batch.events[i]);
    hl_symbols_free(symbols);
    return status;
}

int main(int argc, char **argv)
{
    hl_event_reader *reader;
    hl_error err;
    hl_status status = hl_event_reader_open(&reader, argv[1], &err);
    if (status == HL_OK)
        status = print_file(reader, argc > 2, &err);
    hl_event_reader_close(reader);
    if (status != HL_END)
        fprintf(stderr, "%s\n", err.message);
    return status != HL_END;
}
