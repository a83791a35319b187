/* Compresses its input with libbz2, expands it again, and prints both sizes. */
#include <bzlib.h>
#include <stdio.h>

enum {
    MOST_BYTES = 1 << 22
};

int main(void)
{
    static char plain[MOST_BYTES], packed[2 * MOST_BYTES];
    unsigned size = (unsigned)fread(plain, 1, sizeof plain, stdin), packed_size = sizeof packed;
    if (BZ2_bzBuffToBuffCompress(packed, &packed_size, plain, size, 9, 0, 0) != BZ_OK ||
        BZ2_bzBuffToBuffDecompress(plain, &size, packed, packed_size, 0, 0) != BZ_OK)
        return 1;
    printf("%u %u\n", size, packed_size);
    return 0;
}
