/* Base 64, which turns bytes into text that means nothing to HTML. */
#ifndef HL_SIM_VIEWER_BASE64_H
#define HL_SIM_VIEWER_BASE64_H

#include <stddef.h>
#include <stdint.h>

/* Without the final NUL. */
#define HL_BASE64_LENGTH(size) (((size) + 2) / 3 * 4)

/* Writes HL_BASE64_LENGTH(size) characters to `text`, and then a NUL. */
void hl_base64_encode(char *text, const uint8_t *bytes, size_t size);

#endif
