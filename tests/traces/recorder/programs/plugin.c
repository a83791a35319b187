/* Built twice under different names, so that two libraries have the same code at the same place. */
#include "counted.h"

#ifndef NAME
#define NAME unnamed
#endif

COUNTED_LOOP(NAME)

void enter(unsigned long count);

void enter(unsigned long count)
{
    NAME(count);
}
