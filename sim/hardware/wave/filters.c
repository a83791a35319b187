/* A filter's line is a value, exactly as GTKWave would print it, then a space and the text. */
#include "sim/hardware/wave/filters.h"

#include "models/config/path_rule.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "models/detector/key.h"

enum {
    MOST_OUTCOMES = 12 /* every signature up to this length is listed */
};

static bool note_use(hl_address_uses *seen, uint64_t value, uint64_t address, uint64_t time)
{
    uint32_t number;
    if (!hl_numbering_get(&seen->values, (hl_triple){.a = value}, &number) ||
        !hl_array_extend(&seen->latest, (size_t)number + 1))
        return false;
    seen->latest.items[number] = (hl_address_use){address, time};
    return true;
}

hl_status hl_wave_filters_pass(hl_wave_filters *filters, const hl_harness_branch *branch,
                               uint64_t time, hl_error *err)
{
    hl_path_rule rule = hl_config_path_rule(filters->config);
    hl_branch plain = {branch->pc, branch->next, 0, (hl_kind)branch->kind};
    if (!hl_path_may_end_at(rule, &plain) && !hl_path_always_starts_at(rule, &plain))
        return HL_OK;
    uint64_t head = plain.kind == HL_NOT_TAKEN ? plain.pc : plain.next;
    uint64_t kept = head & hl_low_bits(filters->config->address_bits);
    return note_use(&filters->heads, kept, head, time) ? HL_OK : hl_fail_memory(err);
}

hl_status hl_wave_filters_show(hl_wave_filters *filters, const hl_harness_branch *branch,
                               uint64_t time, uint32_t *function, hl_error *err)
{
    HL_TRY(hl_wave_filters_pass(filters, branch, time, err));
    hl_place place = hl_symbols_place(filters->symbols, branch->pc, time);
    hl_triple identity = {.a = place.entry, .b = (uintptr_t)place.label};
    if (!note_use(&filters->places, branch->pc, branch->pc, time) ||
        !note_use(&filters->places, branch->next, branch->next, time) ||
        !hl_numbering_get(&filters->functions, identity, function) ||
        !hl_array_extend(&filters->labels, (size_t)*function + 1))
        return hl_fail_memory(err);
    filters->labels.items[*function] = place.label;
    return HL_OK;
}

/* A name must not end its line, nor start with the ? by which GTKWave knows a colour. */
static void put_name(const char *name, FILE *stream)
{
    for (; *name; name++)
        fputc((unsigned char)*name < ' ' || *name == '?' ? '_' : *name, stream);
}

static void put_value(uint64_t value, unsigned bits, FILE *stream)
{
    fprintf(stream, "%0*" PRIX64 " ", (int)(bits + 3) / 4, value);
}

/* "deflate.c:412", or else "gzip+0x4308", or else the address. */
static void put_place(hl_symbols *symbols, hl_address_use at, FILE *stream)
{
    hl_place place = hl_symbols_place(symbols, at.address, at.time);
    hl_source_line source = hl_symbols_source(symbols, at.address, at.time);
    if (source.file && source.line) {
        put_name(basename(source.file), stream);
        fprintf(stream, ":%lu", (unsigned long)source.line);
    } else if (place.module && strcmp(place.module, HL_GENERATED_CODE) != 0) {
        put_name(basename(place.module), stream);
        fprintf(stream, "+0x%" PRIx64, place.offset);
    } else {
        fprintf(stream, "0x%" PRIx64, at.address);
    }
}

static void write_kinds(const hl_wave_filters *filters, FILE *stream)
{
    (void)filters;
    for (unsigned kind = 0; kind < HL_KIND_COUNT; kind++)
        fprintf(stream, "%X %s\n", kind, hl_kind_name((hl_kind)kind));
}

static void write_functions(const hl_wave_filters *filters, FILE *stream)
{
    for (size_t i = 0; i < filters->labels.count; i++) {
        fprintf(stream, "%zu ", i);
        put_name(filters->labels.items[i], stream);
        fputc('\n', stream);
    }
}

static void write_places(const hl_wave_filters *filters, FILE *stream)
{
    for (size_t i = 0; i < filters->places.latest.count; i++) {
        put_value(filters->places.values.keys.items[i].a, 64, stream);
        put_place(filters->symbols, filters->places.latest.items[i], stream);
        fputc('\n', stream);
    }
}

static void write_heads(const hl_wave_filters *filters, FILE *stream)
{
    for (size_t i = 0; i < filters->heads.latest.count; i++) {
        hl_address_use at = filters->heads.latest.items[i];
        const char *function = hl_symbols_place(filters->symbols, at.address, at.time).function;
        put_value(filters->heads.values.keys.items[i].a, filters->config->address_bits, stream);
        put_place(filters->symbols, at, stream);
        if (function) {
            fputs(" in ", stream);
            put_name(function, stream);
        }
        fputc('\n', stream);
    }
}

/* The value has the mark `folded` on top, so a folded signature stays a number. */
static void write_outcomes(const hl_wave_filters *filters, FILE *stream)
{
    unsigned bits = filters->config->signature_bits;
    uint64_t last = hl_low_bits(bits <= MOST_OUTCOMES ? bits : MOST_OUTCOMES + 1);
    for (hl_key key = {.signature = 1}; key.signature <= last; key.signature++) {
        char outcomes[64];
        hl_key_outcomes(&key, outcomes);
        put_value(key.signature, bits + 1, stream);
        fprintf(stream, "%s\n", *outcomes ? outcomes : "-");
    }
}

static const struct {
    const char *file;
    void (*write)(const hl_wave_filters *filters, FILE *stream);
} kinds[] = {
    [HL_NAME_KINDS] = {"kinds.txt", write_kinds},
    [HL_NAME_FUNCTIONS] = {"functions.txt", write_functions},
    [HL_NAME_PLACES] = {"places.txt", write_places},
    [HL_NAME_HEADS] = {"heads.txt", write_heads},
    [HL_NAME_OUTCOMES] = {"outcomes.txt", write_outcomes},
};

const char *hl_wave_filter_file(hl_wave_filter filter)
{
    return kinds[filter].file;
}

void hl_wave_filters_write(const hl_wave_filters *filters, hl_wave_filter filter, FILE *stream)
{
    kinds[filter].write(filters, stream);
}

static void free_uses(hl_address_uses *seen)
{
    hl_numbering_free(&seen->values);
    free(seen->latest.items);
}

void hl_wave_filters_free(hl_wave_filters *filters)
{
    free_uses(&filters->heads);
    free_uses(&filters->places);
    hl_numbering_free(&filters->functions);
    free(filters->labels.items);
}
