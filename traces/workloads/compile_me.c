/* Work for the compiler: a heap, a hash table and a matrix product. Nothing runs it. */
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    struct entry *next;
    char *key;
    long count;
} entry;

void heap_sort(long *items, size_t count);
entry *count_word(entry **buckets, size_t size, const char *word);
void multiply(size_t n, const double *a, const double *b, double *product);

static void sift_down(long *items, size_t root, size_t end)
{
    for (size_t child; (child = 2 * root + 1) < end; root = child) {
        if (child + 1 < end && items[child] < items[child + 1])
            child++;
        if (items[root] >= items[child])
            return;
        long held = items[root];
        items[root] = items[child];
        items[child] = held;
    }
}

void heap_sort(long *items, size_t count)
{
    for (size_t i = count / 2; i-- > 0;)
        sift_down(items, i, count);
    while (count-- > 1) {
        long largest = items[0];
        items[0] = items[count];
        items[count] = largest;
        sift_down(items, 0, count);
    }
}

entry *count_word(entry **buckets, size_t size, const char *word)
{
    size_t hash = 0;
    for (const char *c = word; *c; c++)
        hash = hash * 31 + (unsigned char)*c;
    entry **link = &buckets[hash % size];
    while (*link && strcmp((*link)->key, word) != 0)
        link = &(*link)->next;
    if (!*link && (*link = calloc(1, sizeof **link)))
        (*link)->key = strdup(word);
    if (*link)
        (*link)->count++;
    return *link;
}

void multiply(size_t n, const double *a, const double *b, double *product)
{
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++) {
            double sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            product[i * n + j] = sum;
        }
    }
}
