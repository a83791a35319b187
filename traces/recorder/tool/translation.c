/* Nothing here changes what the program computes, or the edges that it takes. */
#include "traces/recorder/tool/translation.h"

#include "traces/recorder/protocol.h"
#include "traces/recorder/tool/machine.h"

void hl_translation_configure(void)
{
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;
}

/* VEX's checks of its IR take a seventh of its time, so they run only from --sanity-level=2 up. */
void VEX_WRAPPER(sanityCheckIRSB)(const IRSB *block, const HChar *caller, Bool is_flat, IRType word)
{
    if (VG_(clo_sanity_level) >= 2)
        VEX_WRAPPED(sanityCheckIRSB)(block, caller, is_flat, word);
}

/* The index of the last instruction's mark; -1 if there is none. */
static Int find_last_mark(const IRSB *block)
{
    Int i = block->stmts_used - 1;
    while (i >= 0 && block->stmts[i]->tag != Ist_IMark)
        i--;
    return i;
}

/* The index of the nearest statement before `end` that does anything; -1 if there is none. */
static Int step_back(const IRSB *block, Int end)
{
    do
        end--;
    while (end >= 0 && block->stmts[end]->tag == Ist_NoOp);
    return end;
}

/* VEX stores the branch's own address, though it cannot fault and both ways out store another. */
static void drop_program_counter(IRSB *block, Int mark)
{
    Int put = step_back(block, mark);
    if (put >= 0 && block->stmts[put]->tag == Ist_Put &&
        block->stmts[put]->Ist.Put.offset == block->offsIP)
        block->stmts[put] = IRStmt_NoOp();
}

/*
 * Taking a side exit is quicker than passing it, by a jump and the store of a second edge. VEX
 * turns half of x86's conditions round, which can leave a loop's back edge as the slower way.
 */
static void swap_ways(IRSB *block, Int exit)
{
    const IRStmt *old = block->stmts[exit];
    IRTemp opposite = newIRTemp(block->tyenv, Ity_I1);
    block->stmts[exit] = IRStmt_WrTmp(opposite, IRExpr_Unop(Iop_Not1, old->Ist.Exit.guard));
    addStmtToIRSB(block, IRStmt_Exit(IRExpr_RdTmp(opposite), Ijk_Boring, block->next->Iex.Const.con,
                                     block->offsIP));
    block->next = IRExpr_Const(old->Ist.Exit.dst);
}

void hl_translation_tidy_branch(IRSB *block)
{
    Int mark = find_last_mark(block), exit = step_back(block, block->stmts_used);
    if (mark < 0 || block->stmts[exit]->tag != Ist_Exit || block->next->tag != Iex_Const)
        return;
    Addr pc = block->stmts[mark]->Ist.IMark.addr;
    if (hl_machine_classify((const UChar *)pc, block->stmts[mark]->Ist.IMark.len) != HL_TAKEN)
        return;
    drop_program_counter(block, mark);
    if (hl_address_of(block->next->Iex.Const.con) <= pc)
        swap_ways(block, exit);
}
