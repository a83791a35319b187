/* Tells the user's own code from that of the system, the language's library and hotloop. */
#ifndef HL_TRACES_SYMBOLS_OWN_CODE_H
#define HL_TRACES_SYMBOLS_OWN_CODE_H

#include <stdbool.h>

/*
 * Whether a frame, inlined or not, is code that the program's author wrote. It takes the path of
 * the frame's module, the path of its source file, and its demangled function. Each is NULL if
 * unknown, and code outside every module is nobody's own. Only the texts are looked at.
 */
bool hl_is_own_code(const char *module, const char *file, const char *function);

#endif
