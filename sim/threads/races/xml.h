/* Streams a Valgrind XML file as small trees, one for each child of its root. */
#ifndef HL_SIM_THREADS_RACES_XML_H
#define HL_SIM_THREADS_RACES_XML_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "common/array.h"
#include "common/error.h"

typedef struct hl_xml_node {
    char *name;
    HL_ARRAY(char) text; /* ends in a NUL, which is not counted; the bytes are the file's own */
    struct hl_xml_node *parent, *first, *last, *next;
} hl_xml_node;

/* Called with each child of the root. The tree lives until this returns. */
typedef hl_status hl_xml_taker(void *taker, const hl_xml_node *node, hl_error *err);

/*
 * Fails if the stream is not Valgrind's XML at all. If it is, but is cut short or damaged, all that
 * comes before is taken and `flaw` says what is wrong; otherwise `flaw` is empty.
 */
hl_status hl_xml_read(FILE *stream, hl_xml_taker *take, void *taker, hl_error *flaw, hl_error *err);

/* The rest accept a NULL node. */

/* Whether the node has this name. */
bool hl_xml_is(const hl_xml_node *node, const char *name);

/* Its first child of that name, or NULL. */
const hl_xml_node *hl_xml_child(const hl_xml_node *node, const char *name);

/* That child's text, which the tree owns; NULL if it is missing or empty. */
const char *hl_xml_text(const hl_xml_node *node, const char *name);

/* That text as a number, such as 12 or 0xC; or else 0. */
uint64_t hl_xml_number(const hl_xml_node *node, const char *name);

/* The words of a <what>, <xwhat>, <auxwhat> or <xauxwhat>; "" for any other node. */
const char *hl_xml_sentence(const hl_xml_node *node);

#endif
