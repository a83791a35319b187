/*
 * The added code calls no helper. Before a side exit it stores that exit's edge, and takes the word
 * back if the exit is not taken; so a conditional branch costs two stores and no second test.
 */
#include "traces/recorder/tool/instrument.h"

#include "traces/recorder/tool/channel.h"
#include "traces/recorder/tool/machine.h"

#define WIDE (sizeof(HWord) == 8)
#define WORD_TYPE (WIDE ? Ity_I64 : Ity_I32)

/* Within so many bytes, code that only moves forwards cannot use up the channel's slack. */
enum {
    STRETCH = HL_CHANNEL_SLACK / 2
};

typedef struct rewriter {
    IRSB *out;
    Int shadow;     /* the offset of the shadow registers */
    IRExpr *cursor; /* its value, if that is at hand */
    Bool tentative; /* the word before the cursor is for a side exit that was then not taken */

    Addr start; /* of the instructions that no edge has accounted for yet */
    UInt insns;
    UChar sizes[HL_MAX_BLOCK];

    Addr pc, end; /* of the latest of them */
    UInt kind;
} rewriter;

static UInt edges_defined;

static IRExpr *bind(rewriter *r, IRType type, IRExpr *value)
{
    IRTemp temporary = newIRTemp(r->out->tyenv, type);
    addStmtToIRSB(r->out, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static IRExpr *get(rewriter *r, Int offset)
{
    return bind(r, WORD_TYPE, IRExpr_Get(r->shadow + offset, WORD_TYPE));
}

static IRExpr *cursor(rewriter *r)
{
    if (!r->cursor)
        r->cursor = get(r, HL_CHANNEL_CURSOR_AT);
    return r->cursor;
}

static void store(rewriter *r, IRExpr *address, IRExpr *value)
{
    addStmtToIRSB(r->out, IRStmt_Store(Iend_LE, address, value));
}

static IRExpr *plus_words(rewriter *r, IRExpr *pointer, Int words)
{
    if (!words)
        return pointer;
    IRExpr *bytes = mkIRExpr_HWord((HWord)words * sizeof(uint32_t));
    return bind(r, WORD_TYPE, IRExpr_Binop(WIDE ? Iop_Add64 : Iop_Add32, pointer, bytes));
}

static void move_cursor(rewriter *r, Int words)
{
    if (!words)
        return;
    r->cursor = plus_words(r, cursor(r), words);
    addStmtToIRSB(r->out, IRStmt_Put(r->shadow + HL_CHANNEL_CURSOR_AT, r->cursor));
}

static void take_back(rewriter *r)
{
    move_cursor(r, r->tentative ? -1 : 0);
    r->tentative = False;
}

/*
 * Stores an edge, with its target unless that is NULL. VEX stores a constant in one instruction
 * only if it is as wide as an address; the upper half falls where the next word will go.
 */
static void store_edge(rewriter *r, hl_edge edge, IRExpr *target)
{
    tl_assert2(edges_defined < HL_MAX_EDGES, "the program has generated too much code");
    hl_channel_send(HL_MSG_EDGE, &edge, sizeof edge, NULL, 0);
    UInt word = edges_defined++ << 1 | (target != NULL);

    Int at = r->tentative ? -1 : 0;
    store(r, plus_words(r, cursor(r), at), mkIRExpr_HWord(word));
    if (target)
        store(r, plus_words(r, cursor(r), at + 1),
              WIDE ? target : bind(r, Ity_I64, IRExpr_Unop(Iop_32Uto64, target)));
    move_cursor(r, at + (target ? 3 : 1));
    r->tentative = False;
}

/*
 * Records that the latest instruction, taken to be of `kind`, leads to `next`. False if there was
 * nothing to say.
 */
static Bool leave_for(rewriter *r, UInt kind, Addr next)
{
    hl_edge edge = {r->pc, next, r->insns, kind};
    if (kind == HL_TAKEN && next == r->end)
        edge.kind = HL_NOT_TAKEN;
    if (kind == HL_CALL && next == r->end)
        edge.kind = HL_JUMP;
    /* Coming back to itself, it has not retired: `rep` has more to do, `lock` retries, or it
     * faults. */
    if (kind >= HL_EDGE_PLAIN && next == r->pc)
        edge.insns--;
    Bool matters = edge.insns || kind != HL_EDGE_PLAIN;
    if (matters)
        store_edge(r, edge, NULL);
    else
        take_back(r);
    return matters;
}

/* Tells the collector where instructions start, so that it can count up to one that faults. */
static void describe_instructions(rewriter *r)
{
    uint64_t start = r->start;
    hl_channel_send(HL_MSG_BLOCK, &start, sizeof start, r->sizes, r->insns);
    r->insns = 0;
}

static void begin_instruction(rewriter *r, Addr pc, UInt size, UInt kind)
{
    if (r->insns && r->kind != HL_EDGE_PLAIN) { /* `loop` and `jrcxz` do not end a block */
        leave_for(r, r->kind, pc);
        describe_instructions(r);
    }
    if (!r->insns)
        r->start = pc;
    tl_assert(r->insns < HL_MAX_BLOCK);
    r->sizes[r->insns++] = (UChar)size;
    r->pc = pc;
    r->end = pc + size;
    r->kind = kind;
}

static void note_mark(rewriter *r, Addr pc, UInt size)
{
    Addr end = pc + hl_machine_whole_size((const UChar *)pc, size);
    do {
        size = hl_machine_first_size((const UChar *)pc, (UInt)(end - pc));
        begin_instruction(r, pc, size, hl_machine_classify((const UChar *)pc, size));
        pc += size;
    } while (pc < end);
}

/* VEX keeps the program counter up to date for memory accesses, but a division can fault too. */
static Bool divides(const IRStmt *statement)
{
    if (statement->tag != Ist_WrTmp || statement->Ist.WrTmp.data->tag != Iex_Binop)
        return False;
    IROp op = statement->Ist.WrTmp.data->Iex.Binop.op;
    return op == Iop_DivModU64to32 || op == Iop_DivModS64to32 || op == Iop_DivModU128to64 ||
           op == Iop_DivModS128to64;
}

static void rewrite_statement(rewriter *r, IRStmt *statement)
{
    Bool stored = False;
    if (statement->tag == Ist_IMark) {
        note_mark(r, statement->Ist.IMark.addr, statement->Ist.IMark.len);
    } else if (statement->tag == Ist_Exit) {
        Bool branches = statement->Ist.Exit.jk == Ijk_Boring;
        stored = leave_for(r, branches ? r->kind : HL_EDGE_PLAIN,
                           hl_address_of(statement->Ist.Exit.dst));
    } else if (statement->tag != Ist_NoOp) {
        take_back(r);
    }
    if (divides(statement))
        addStmtToIRSB(r->out, IRStmt_Put(r->out->offsIP, mkIRExpr_HWord(r->pc)));
    addStmtToIRSB(r->out, statement);
    if (stored)
        r->tentative = True;
}

static Bool moves_forwards_nearby(Addr start, const IRConst *target)
{
    return hl_address_of(target) > start && hl_address_of(target) / STRETCH == start / STRETCH;
}

static Bool needs_room_check(const IRSB *block, Addr start)
{
    for (Int i = 0; i < block->stmts_used; i++)
        if (block->stmts[i]->tag == Ist_Exit &&
            !moves_forwards_nearby(start, block->stmts[i]->Ist.Exit.dst))
            return True;
    return block->next->tag != Iex_Const ||
           !moves_forwards_nearby(start, block->next->Iex.Const.con);
}

/* Yields before the block's first instruction if the buffer is full; the scheduler empties it. */
static void check_room(rewriter *r, Addr start)
{
    IRExpr *limit = get(r, HL_CHANNEL_LIMIT_AT);
    IRExpr *has_room =
        bind(r, Ity_I1, IRExpr_Binop(WIDE ? Iop_CmpLT64U : Iop_CmpLT32U, cursor(r), limit));
    IRExpr *full = bind(r, Ity_I1, IRExpr_Unop(Iop_Not1, has_room));
    IRConst *again = mkIRExpr_HWord(start)->Iex.Const.con;
    addStmtToIRSB(r->out, IRStmt_Exit(full, Ijk_Yield, again, r->out->offsIP));
}

IRSB *hl_instrument(IRSB *block, Addr start, Int shadow)
{
    rewriter r = {.out = deepCopyIRSBExceptStmts(block), .shadow = shadow};
    Int i = 0;
    for (; i < block->stmts_used && block->stmts[i]->tag != Ist_IMark; i++)
        addStmtToIRSB(r.out, block->stmts[i]); /* Valgrind's check for modified code */
    if (i == block->stmts_used)
        return r.out;

    if (needs_room_check(block, start))
        check_room(&r, start);
    for (; i < block->stmts_used; i++)
        rewrite_statement(&r, block->stmts[i]);
    if (block->next->tag == Iex_Const)
        leave_for(&r, r.kind, hl_address_of(block->next->Iex.Const.con));
    else
        store_edge(&r, (hl_edge){r.pc, 0, r.insns, r.kind}, block->next);
    describe_instructions(&r);
    return r.out;
}
