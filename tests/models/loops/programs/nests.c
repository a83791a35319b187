/*
 * Prints a C program of random loop nests, which know their own counts; see nest_counts.h.
 * Usage: nests SEED
 */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    FUNCTIONS = 24,
    DEEPEST = 3,
    MOST_LOOPS = 512
};

static struct {
    int function, first, last, is_innermost;
} loops[MOST_LOOPS];
static int loop_count, arm_count, function, line, indent;
static unsigned long long seed;

static unsigned below(unsigned bound)
{
    seed = seed * 6364136223846793005ULL + 1442695040888963407ULL;
    return (unsigned)(seed >> 33) % bound;
}

/* Prints one line, indented by the braces that it opens and closes. */
__attribute__((format(printf, 1, 2))) static void put(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char text[200];
    int length = vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    indent -= *text == '}';
    printf("%*s%s\n", 4 * indent, "", text);
    indent += text[length - 1] == '{';
    line++;
}

static void put_work(void)
{
    static const char *const statements[] = {
        "sum += NEXT;", "sum ^= sum << 3;", "out[sum % DATA] = at;",  "sink = sum;", "note(sum);",
        "state = 1;",   "state = 0;",       "sum = sum * 5 + state;",
    };
    put("%s", statements[below(8)]);
}

static void put_loop(int depth);

// NOLINTBEGIN(misc-no-recursion)
static void put_arm(int loop, int depth)
{
    put("ARM(%d, %d);", loop, ++arm_count);
    put_work();
    if (depth < DEEPEST && !below(8))
        put_loop(depth + 1);
}

static void put_if(int loop, int depth)
{
    /* A test of `state` invites jump threading. */
    if (below(4))
        put("if (NEXT %% %u == 0) {", 2 + below(9));
    else
        put("if (state) {");
    put_arm(loop, depth);
    for (unsigned more = below(3); more--;) {
        if (more)
            put("} else if (NEXT %% %u == 0) {", 2 + below(3));
        else
            put("} else {");
        put_arm(loop, depth);
    }
    put("}");
}

static void put_switch(int loop, int depth)
{
    unsigned cases = 3 + below(5);
    put("switch (NEXT %% %u) {", cases + 1);
    for (unsigned i = 0; i <= cases; i++) {
        if (i < cases)
            put("case %u:", i);
        else
            put("default:");
        put_arm(loop, depth + 1);
        put("break;");
    }
    put("}");
}

static void put_rare(int loop, unsigned odds, const char *statement)
{
    put("if (NEXT %% %u == 0) {", odds);
    put("ARM(%d, %d);", loop, ++arm_count);
    put("%s", statement);
    put("}");
}

static void put_statement(int loop, int depth)
{
    unsigned kind = below(16);
    if (kind < 4 && depth < DEEPEST)
        put_loop(depth + 1);
    else if (kind < 9)
        put_if(loop, depth);
    else if (kind == 9)
        put_switch(loop, depth);
    else if (kind == 10)
        put_rare(loop, 23, below(3) ? "break;" : "return sum;");
    else if (kind == 11)
        put_rare(loop, 5, "continue;");
    else if (kind == 12)
        put_rare(loop, 50, "warn(sum);");
    else
        put_work();
}

static void put_loop(int depth)
{
    int k = loop_count++;
    unsigned form = below(6);
    put("unsigned n%d = %u + lengths[at++ %% DATA];", k, form == 5 ? 1 : 2 * below(3));
    put("ENTER(%d);", k);
    loops[k].function = function;
    loops[k].first = line + 1;
    if (form < 2)
        put("for (unsigned i%d = 0; i%d < n%d; i%d++) {", k, k, k, k);
    else if (form == 2)
        put("for (const unsigned *p%d = data; p%d != data + n%d; p%d++) {", k, k, k, k);
    else if (form == 3)
        put("while (n%d--) {", k);
    else if (form == 4)
        put("while (n%d-- && NEXT %% 17) {", k);
    else
        put("do {");
    put("TRIP(%d);", k);
    for (unsigned statements = 1 + below(3); statements--;)
        put_statement(k, depth);
    put("out[at %% DATA] += sum;");
    if (form == 5)
        put("} while (--n%d);", k);
    else
        put("}");
    loops[k].last = line;
    loops[k].is_innermost = loop_count == k + 1;
}
// NOLINTEND(misc-no-recursion)

int main(int argc, char **argv)
{
    seed = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
    put("#include \"nest_counts.h\"");
    put("#define NEXT data[at++ %% DATA]");
    put("unsigned data[DATA], lengths[DATA], out[DATA];");
    put("volatile unsigned sink;");
    put("__attribute__((noinline)) void note(unsigned value) { sink = value; }");
    put("__attribute__((noinline)) void warn(unsigned value) { sink += value; }");
    for (function = 0; function < FUNCTIONS; function++) {
        put("__attribute__((noinline)) unsigned f%d(unsigned at, unsigned state) {", function);
        put("unsigned sum = at;");
        put_loop(1);
        put("return sum + state;");
        put("}");
    }
    put("int main(void) {");
    put("for (unsigned i = 0, x = 1; i < DATA; i++) data[i] = (x = x * 1103515245 + 12345) >> 12;");
    /* Were these bounded where they are used, -O3 would unroll the loops completely. */
    put("for (unsigned i = 0; i < DATA; i++) lengths[i] = data[i] %% 9;");
    put("for (unsigned i = 0; i < 40; i++) {");
    for (function = 0; function < FUNCTIONS; function++)
        put("sink = f%d(i * 37, i %% 2);", function);
    put("}");
    for (int k = 0; k < loop_count; k++)
        put("REPORT(%d, %d, %d, %d, %d);", k, loops[k].function, loops[k].first, loops[k].last,
            loops[k].is_innermost);
    put("}");
    return 0;
}
