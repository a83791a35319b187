/*
 * Keeps a check's XML as NAME.xml, NAME.1.xml, ... They replace the files of the check that was
 * last saved under that name. Any other NAME.1.xml stays, and its number is passed over.
 */
#ifndef HL_SIM_THREADS_RACES_SAVED_XML_H
#define HL_SIM_THREADS_RACES_SAVED_XML_H

#include <stdio.h>

#include "common/error.h"

/* The second line of each file: an XML comment that is the same throughout one check. */
typedef struct hl_check_mark {
    char text[64];
} hl_check_mark;

typedef struct hl_saved_xml {
    const char *first;
    hl_check_mark own, earlier; /* `earlier` is empty if `first` had none */
    unsigned next;              /* the next number to try */
} hl_saved_xml;

/* Writes nothing yet. `first` must outlive the result, which needs no freeing. */
hl_saved_xml hl_saved_xml_begin(const char *first);

/* Saves the whole of one process's XML as the next file. */
hl_status hl_saved_xml_add(hl_saved_xml *saved, FILE *xml, hl_error *err);

/* Removes the earlier check's files that were not replaced. */
hl_status hl_saved_xml_finish(const hl_saved_xml *saved, hl_error *err);

#endif
