/* Takes its input for the pixels of a picture, makes a PNG of it with stb, and reads that back. */
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>
#include <string.h>

enum {
    CHANNELS = 3,
    WIDTH = 512,
    ROW = CHANNELS * WIDTH,
    MOST_ROWS = 2048,
};

static unsigned char pixels[MOST_ROWS * ROW];

static void read_back(void *is_same, void *png, int size)
{
    int width, height, channels;
    unsigned char *found = stbi_load_from_memory(png, size, &width, &height, &channels, CHANNELS);
    *(int *)is_same = found && memcmp(found, pixels, (size_t)height * ROW) == 0;
    stbi_image_free(found);
    printf("%d\n", size);
}

int main(void)
{
    int height = (int)fread(pixels, ROW, MOST_ROWS, stdin), is_same = 0;
    stbi_write_png_to_func(read_back, &is_same, WIDTH, height, CHANNELS, pixels, ROW);
    return !is_same;
}
