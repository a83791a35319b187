/*
 * Valgrind's XML is not always well formed. It copies the bytes of file names whatever their
 * encoding, and we need those same bytes to open a source file or to name it in a suppression. Nor
 * does it escape the names of threads, so that is done before expat sees each line.
 */
#include "sim/threads/races/xml.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/ucnv.h>

#include "common/text.h"

#define ANY_BYTES "ISO-8859-1" /* the encoding in which every byte is a character */

enum {
    MAX_DEPTH = 16, /* deeper elements are passed over; the protocol needs 6 */
    PIECE_SIZE = 4096,
};

typedef struct reading {
    XML_Parser parser;
    hl_xml_taker *take;
    void *taker;
    hl_xml_node *open; /* the innermost element that is being built */
    size_t depth;      /* 1 within the root */
    bool rooted;
    hl_status status;
    hl_error *err;
} reading;

/* Frees the whole tree that the node belongs to, leaves first. */
static void free_tree(hl_xml_node *node)
{
    while (node && node->parent)
        node = node->parent;
    while (node) {
        hl_xml_node *child = node->first;
        if (child) {
            node->first = child->next;
            node = child;
            continue;
        }
        hl_xml_node *parent = node->parent;
        free(node->name);
        free(node->text.items);
        free(node);
        node = parent;
    }
}

static void stop(reading *r, hl_status status)
{
    r->status = status;
    XML_StopParser(r->parser, false);
}

static hl_status refuse(hl_error *err)
{
    return hl_fail(err, "not the XML of Valgrind's --xml=yes");
}

static bool open_node(reading *r, const char *name)
{
    hl_xml_node *node = calloc(1, sizeof *node);
    if (!node)
        return false;
    hl_xml_node *parent = node->parent = r->open;
    if (parent) {
        *(parent->last ? &parent->last->next : &parent->first) = node;
        parent->last = node;
    }
    r->open = node;
    node->name = strdup(name);
    return node->name != NULL;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    reading *r = context;
    if (r->status != HL_OK)
        return;
    r->rooted = true;
    if (++r->depth == 1 && strcmp(name, "valgrindoutput") != 0)
        stop(r, refuse(r->err));
    else if (r->depth > 1 && r->depth <= MAX_DEPTH && !open_node(r, name))
        stop(r, hl_fail_memory(r->err));
}

static void on_end(void *context, const char *name)
{
    (void)name;
    reading *r = context;
    if (r->status != HL_OK || r->depth-- > MAX_DEPTH || !r->open)
        return;
    hl_xml_node *node = r->open;
    r->open = node->parent;
    if (r->open)
        return;
    hl_status status = r->take(r->taker, node, r->err);
    free_tree(node);
    if (status != HL_OK)
        stop(r, status);
}

/* Expat gives whole UTF-8 characters. */
static void on_text(void *context, const char *text, int length)
{
    reading *r = context;
    hl_xml_node *node = r->open;
    if (r->status != HL_OK || !node || node->first || r->depth > MAX_DEPTH)
        return;
    if (!hl_array_reserve(&node->text, (size_t)length + 1)) {
        stop(r, hl_fail_memory(r->err));
        return;
    }
    UErrorCode status = U_ZERO_ERROR; /* cannot fail: the text only shrinks */
    node->text.count += (size_t)ucnv_convert(
        ANY_BYTES, "UTF-8", node->text.items + node->text.count, length + 1, text, length, &status);
}

/* Valgrind writes none, and one can define entities without end. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset)
{
    (void)name, (void)system, (void)public, (void)has_subset;
    reading *r = context;
    stop(r, refuse(r->err));
}

/* A line, or as much of it as fits, with '?' for the control characters that XML forbids. */
static size_t read_piece(FILE *stream, char piece[PIECE_SIZE])
{
    size_t length = 0;
    for (int byte = 0; byte != '\n' && length < PIECE_SIZE - 1 && (byte = getc(stream)) != EOF;)
        piece[length++] = (char)(byte < ' ' && !(byte && strchr("\t\r\n", byte)) ? '?' : byte);
    piece[length] = '\0';
    return length;
}

static bool feed(reading *r, const char *text, size_t length)
{
    return XML_Parse(r->parser, text, (int)length, false) == XML_STATUS_OK;
}

static bool feed_escaped(reading *r, const char *line)
{
    static const char opening[] = "<threadname>";
    const char *name = strstr(line, opening);
    const char *end = name ? strstr(name, "</threadname>") : NULL;
    if (!end)
        return feed(r, line, strlen(line));
    name += strlen(opening);
    bool fed = feed(r, line, (size_t)(name - line));
    for (char escape[8]; fed && name < end; name++)
        fed = feed(r, escape, (size_t)sprintf(escape, "&#%d;", (unsigned char)*name));
    return fed && feed(r, end, strlen(end));
}

static hl_status parse(reading *r, FILE *stream, hl_error *flaw)
{
    char piece[PIECE_SIZE];
    bool fed = true;
    while (fed && read_piece(stream, piece))
        fed = feed_escaped(r, piece);
    if (ferror(stream))
        return hl_fail_errno(r->err, "cannot read");
    bool whole = fed && XML_Parse(r->parser, "", 0, true) == XML_STATUS_OK;
    if (whole || r->status != HL_OK)
        return r->status;
    if (fed || feof(stream))
        hl_error_set(flaw, "the XML is cut short");
    else
        hl_error_set(flaw, "the XML is damaged at line %lu", XML_GetCurrentLineNumber(r->parser));
    return r->rooted || fed ? HL_OK : refuse(r->err);
}

hl_status hl_xml_read(FILE *stream, hl_xml_taker *take, void *taker, hl_error *flaw, hl_error *err)
{
    *flaw->message = '\0';
    reading r = {XML_ParserCreate(ANY_BYTES), take, taker, .err = err};
    if (!r.parser)
        return hl_fail_memory(err);
    XML_SetUserData(r.parser, &r);
    XML_SetElementHandler(r.parser, on_start, on_end);
    XML_SetCharacterDataHandler(r.parser, on_text);
    XML_SetStartDoctypeDeclHandler(r.parser, on_doctype);
    int first = ungetc(getc(stream), stream);
    hl_status status = first == EOF || first == '<' ? parse(&r, stream, flaw) : refuse(err);
    free_tree(r.open);
    XML_ParserFree(r.parser);
    return status;
}

bool hl_xml_is(const hl_xml_node *node, const char *name)
{
    return node && strcmp(node->name, name) == 0;
}

const hl_xml_node *hl_xml_child(const hl_xml_node *node, const char *name)
{
    const hl_xml_node *child = node ? node->first : NULL;
    while (child && !hl_xml_is(child, name))
        child = child->next;
    return child;
}

const char *hl_xml_text(const hl_xml_node *node, const char *name)
{
    const hl_xml_node *child = hl_xml_child(node, name);
    return child ? child->text.items : NULL;
}

uint64_t hl_xml_number(const hl_xml_node *node, const char *name)
{
    const char *text = hl_xml_text(node, name);
    uint64_t number;
    bool hex = text && strncmp(text, "0x", 2) == 0;
    return text && hl_text_digits(hex ? text + 2 : text, hex ? 16 : 10, &number) ? number : 0;
}

const char *hl_xml_sentence(const hl_xml_node *node)
{
    const char *words = NULL;
    if (hl_xml_is(node, "xwhat") || hl_xml_is(node, "xauxwhat"))
        words = hl_xml_text(node, "text");
    else if (hl_xml_is(node, "what") || hl_xml_is(node, "auxwhat"))
        words = node->text.items;
    return words ? words : "";
}
