/*
 * The order of libgomp's tasks. A task follows its creation and the siblings that it depends on. It
 * precedes its parent's next taskwait, the end of its taskgroup, and its team's next barrier.
 *
 * libgomp copies a task's arguments, and calls it with the copy. We put a header in front of them.
 */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "sim/threads/races/preload/openmp.h"

enum {
    HAS_DEPENDENCES = 1 << 3,
    IS_DETACHED = 1 << 13, /* libgomp then writes into the arguments, so it is left alone */
};

typedef struct task {
    void (*body)(void *);
    member creator;
    size_t offset;        /* of the arguments */
    size_t count, writes; /* of the dependences; those that write come first */
    word dependences[];
} task;

typedef struct original_task {
    void (*body)(void *), (*copy)(void *, void *);
    void *arguments;
    size_t size, offset, count, writes;
    const word *dependences;
} original_task;

/* Tags are addresses elsewhere, and no program has these. */
static word new_tag(void)
{
    static word last = ~0UL / 2;
    return __atomic_add_fetch(&last, 1, __ATOMIC_RELAXED);
}

/* Readers of one address need not wait for each other, so they release another tag than writers. */
static word readers_of(word address)
{
    return address ^ (~0UL / 4 + 1);
}

/* Either {count, writes, addresses...} or {0, count, writes, mutexes, reads, addresses...}. */
static void read_dependences(original_task *original, const word *list)
{
    original->writes = list[0] ? list[1] : list[2] + list[3];
    original->count = list[0] ? list[0] : original->writes + list[4];
    original->dependences = list + (list[0] ? 2 : 5);
}

static void acquire_dependences(const word *addresses, size_t count, size_t writes)
{
    for (size_t i = 0; i < count; i++) {
        acquire(addresses[i]);
        acquire(i < writes ? readers_of(addresses[i]) : 0);
    }
}

static void copy_task(void *to, void *from)
{
    const original_task *original = from;
    task *t = to;
    *t = (task){original->body, self, original->offset, original->count, original->writes};
    for (size_t i = 0; i < t->count; i++)
        t->dependences[i] = original->dependences[i];
    if (original->copy)
        original->copy((char *)t + t->offset, original->arguments);
    else if (original->size)
        memcpy((char *)t + t->offset, original->arguments, original->size);
    release((word)t);
}

static void run_task(void *context)
{
    task *t = context;
    acquire((word)t);
    ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(t); /* the memory will be another task's */
    acquire_dependences(t->dependences, t->count, t->writes);
    member outer = self;
    self = t->creator;
    self.children = 0;
    t->body((char *)t + t->offset);
    for (size_t i = 0; i < t->count; i++)
        release(i < t->writes ? t->dependences[i] : readers_of(t->dependences[i]));
    word siblings = t->creator.children;
    release(siblings);
    release(self.group);
    release(IN_REGION(barriers[self.barriers % 2]));
    release(IN_REGION(end));
    self = outer;
}

WRAP(GOMP_task, void (*body)(void *), void *arguments, void (*copy)(void *, void *), size_t size,
     size_t alignment, word condition, word flags, const word *dependences, word priority,
     word event)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    original_task from = {body, copy, arguments, .size = size};
    if (!(flags & IS_DETACHED)) {
        if (flags & HAS_DEPENDENCES)
            read_dependences(&from, dependences);
        alignment = alignment < _Alignof(task) ? _Alignof(task) : alignment;
        from.offset = (sizeof(task) + from.count * sizeof(word) + alignment - 1) & -alignment;
        self.children = self.children ? self.children : new_tag();
        body = run_task;
        arguments = &from;
        copy = copy_task;
    }
    word result;
    CALL_FN_W_10W(result, original, body, arguments, copy, from.offset + size, alignment, condition,
                  flags, dependences, priority, event);
    return result;
}

ORDERS(GOMP_taskwait, 0, self.children)

WRAP(GOMP_taskwait_depend, const word *dependences)
{
    OrigFn original;
    VALGRIND_GET_ORIG_FN(original);
    word result;
    CALL_FN_W_W(result, original, dependences);
    original_task awaited;
    read_dependences(&awaited, dependences);
    acquire_dependences(awaited.dependences, awaited.count, awaited.writes);
    return result;
}

/* A group's tag is the address of a word, which holds the tag of the group around it. */
static word enter_group(void)
{
    word *group = malloc(sizeof *group);
    if (!group)
        abort();
    *group = self.group;
    self.group = (word)group;
    return 0;
}

static word leave_group(void)
{
    word *group = (word *)self.group; // NOLINT(performance-no-int-to-ptr)
    if (group) {
        acquire(self.group);
        ANNOTATE_HAPPENS_BEFORE_FORGET_ALL(group);
        self.group = *group;
        free(group);
    }
    return 0;
}

ORDERS(GOMP_taskgroup_start, 0, enter_group())
ORDERS(GOMP_taskgroup_end, 0, leave_group())
