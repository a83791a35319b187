/* The compiler's own header. GCC's looks for a C library's first. */
#ifdef __clang__
#include_next <stdint.h>
#else
#include <stdint-gcc.h>
#endif
