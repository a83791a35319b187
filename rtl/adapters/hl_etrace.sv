// Turns the ingress port of a RISC-V E-Trace encoder into branches. Takes RetireWidth blocks of
// instructions in every cycle, with no handshake. Every port is a vector of lanes: the oldest is
// lowest, and any may be idle.
//
// The port names no targets, so a branch waits here for the next block's address, and comes out
// 1 cycle after that, in that block's lane:
//
//   cycle      0               1         2
//   port       0x120, taken    0x100
//   output                               0x120 taken 0x100
//
// An interrupt with no instructions has no address either. If it follows a branch whose target
// matters, that branch is lost and flush_o says so.
//
// A 3-bit itype does not tell calls and returns from jumps: every jalr is 6, and a jal shows only
// as a leap in the addresses. A jalr or a backward leap therefore flushes. After a forward leap the
// open path is in doubt. A conditional branch stays in its function, so a back edge to below where
// the leap landed shows that it was no call. Any other back edge flushes.
module hl_etrace #(
  parameter int PcBits      = 32,
  parameter int RetireBits  = 1,  // 1: iretire counts an instruction; more: it counts half-words
  parameter int RetireWidth = 1
) (
  input  logic                              clk_i,
  input  logic                              rst_ni,
  input  logic [RetireWidth*4-1:0]          itype_i,      // what ends the block; 0 for nothing
  input  logic [RetireWidth*PcBits-1:0]     iaddr_i,      // the address of its first instruction
  input  logic [RetireWidth*RetireBits-1:0] iretire_i,    // how much it retires; see RetireBits
  input  logic [RetireWidth-1:0]            ilastsize_i,  // its last instruction has 4 bytes, not 2
  output logic                              flush_o,      // a branch was lost before these
  // The fields of hl_pkg::branch_t, with insns in the unit of iretire.
  output logic [RetireWidth-1:0]            valid_o,
  output logic [RetireWidth*4-1:0]          kind_o,
  output logic [RetireWidth*PcBits-1:0]     pc_o,
  output logic [RetireWidth*PcBits-1:0]     next_o,
  output logic [RetireWidth*32-1:0]         insns_o
);
  // A direct jump reaches 1 MiB at most, so these bits tell whether it led to the next instruction.
  localparam int ReachBits = PcBits < 21 ? PcBits : 21;
  localparam logic [PcBits-1:0] Even = {PcBits{1'b1}} << 1;  // clears bit 0 of an address
  localparam logic [3:0] Interrupt = 4'd2, AnyJalr = 4'd6;  // values of itype

  // {it is a branch or a trap, its kind}
  function automatic logic [4:0] branch_of(input logic [3:0] code);
    case (code)
      4'd1, Interrupt:              branch_of = {1'b1, hl_pkg::KindTrap};
      4'd3:                         branch_of = {1'b1, hl_pkg::KindTrapRet};
      4'd4:                         branch_of = {1'b1, hl_pkg::KindNotTaken};
      4'd5:                         branch_of = {1'b1, hl_pkg::KindTaken};
      4'd8:                         branch_of = {1'b1, hl_pkg::KindIcall};
      4'd9:                         branch_of = {1'b1, hl_pkg::KindCall};
      AnyJalr, 4'd10, 4'd12, 4'd14: branch_of = {1'b1, hl_pkg::KindIjump};  // 12 swaps coroutines
      4'd11, 4'd15:                 branch_of = {1'b1, hl_pkg::KindJump};
      4'd13:                        branch_of = {1'b1, hl_pkg::KindRet};
      default:                      branch_of = {1'b0, hl_pkg::KindNotTaken};
    endcase
  endfunction

  // ---- What one lane leaves to the next. The last lane of a cycle leaves it in the registers.
  //
  // The latest block's last instruction is held. A trap gets that address too, unless the port gives
  // its own: that is near enough to where it returns.
  logic              pending_q, pending;  // it is a branch, which waits for its target
  logic [3:0]        kind_q, kind;        // its kind; KindNotTaken if it is no branch
  logic [PcBits-1:0] pc_q, pc;            // its address
  logic              wide_q, wide;        // it has 4 bytes
  logic [31:0]       insns_q, insns;      // those since the last branch, with it
  logic              full_q, full;        // an itype above 7 has shown that the port has 4 bits
  logic              narrow_q, narrow;    // AnyJalr has shown that it has 3
  logic              splits_q, splits;    // it has ended a block at an instruction of itype 0
  logic              doubted_q, doubted;  // the open path may have run on into a callee
  logic [PcBits-1:0] entry_q, entry;      // where that callee would begin

  // ---- One lane
  logic [3:0]            itype;
  logic [RetireBits-1:0] iretire;
  logic [PcBits-1:0]     address;
  logic [RetireBits-1:0] before_last;  // half-words before the block's last instruction
  logic                  arrives;      // there is a block
  logic                  has_address;  // `address` is valid
  logic                  falls;        // the block starts right after the held instruction
  logic                  backward;     // it starts at or below that
  logic                  strays;       // it starts out of a taken branch's reach: a trap went untold
  logic                  leaps;        // it starts elsewhere, and the port has not said why
  logic                  hidden;       // the held branch's target matters, and is not given
  logic                  vague;        // the held instruction may be a call or a return, or neither
  logic                  closes;       // it is a conditional back edge
  logic                  flushes;      // the open path ends before it

  logic                          flush_d;
  logic [RetireWidth-1:0]        valid_d;
  logic [RetireWidth*4-1:0]      kind_d;
  logic [RetireWidth*PcBits-1:0] pc_d;
  logic [RetireWidth*PcBits-1:0] next_d;
  logic [RetireWidth*32-1:0]     insns_d;

  always_comb begin
    {pending, kind, pc, wide, insns}       = {pending_q, kind_q, pc_q, wide_q, insns_q};
    {full, narrow, splits, doubted, entry} = {full_q, narrow_q, splits_q, doubted_q, entry_q};
    {flush_d, valid_d}                     = '0;

    for (int i = 0; i < RetireWidth; i++) begin
      itype       = itype_i[4*i+:4];
      iretire     = iretire_i[RetireBits*i+:RetireBits];
      address     = iaddr_i[PcBits*i+:PcBits] & Even;
      before_last = RetireBits > 1 && iretire != '0 ? iretire - (RetireBits'(1) << ilastsize_i[i])
                                                    : '0;
      arrives     = iretire != '0 || itype != '0;
      has_address = iretire != '0 || itype != Interrupt;
      falls       = has_address && ReachBits'(pc) + (wide ? 4 : 2) == ReachBits'(address);
      backward    = address <= pc;
      strays      = kind == hl_pkg::KindTaken && (address - pc + PcBits'(4096)) >> 13 != '0;
      leaps       = !full && kind == hl_pkg::KindNotTaken && has_address && !falls;
      hidden      = !has_address && kind != hl_pkg::KindNotTaken && kind != hl_pkg::KindCall &&
                    kind != hl_pkg::KindIcall && kind != hl_pkg::KindTrap;
      // A port that never splits may hide a jal inside a block, so that no branch's address is known.
      vague       = (narrow && (kind == hl_pkg::KindIjump || strays ||
                                (RetireBits > 1 && !splits))) || (leaps && (pending || backward));
      closes      = kind == hl_pkg::KindTaken && backward;
      flushes     = arrives && (hidden || vague || (doubted && kind == hl_pkg::KindTrap) ||
                                (doubted && closes && address >= entry));

      // A flush acts before all of its cycle's lanes, so those before the loss must go too.
      if (flushes) {flush_d, valid_d} = {1'b1, RetireWidth'(0)};
      valid_d[i] = arrives && pending && !hidden && !vague;

      kind_d[4*i+:4] = kind;
      if (kind == hl_pkg::KindTaken && falls) kind_d[4*i+:4] = hl_pkg::KindNotTaken;
      if (kind == hl_pkg::KindCall && falls) kind_d[4*i+:4] = hl_pkg::KindJump;
      pc_d[PcBits*i+:PcBits]   = pc;
      next_d[PcBits*i+:PcBits] = address;
      insns_d[32*i+:32]        = insns;

      if (arrives) begin
        // A trap may have hidden a leap, which its return then makes.
        if (flushes || closes || full) doubted = 1'b0;
        else if ((leaps && !doubted) || (narrow && kind == hl_pkg::KindTrapRet)) begin
          {doubted, entry} = {1'b1, address};
        end
        full            = full || itype[3];
        narrow          = narrow || itype == AnyJalr;
        splits          = splits || itype == '0;
        insns           = (pending ? '0 : insns) + 32'(iretire);
        {pending, kind} = branch_of(itype);
        wide            = ilastsize_i[i];
        if (has_address) pc = address + PcBits'({before_last, 1'b0});
      end
    end
  end

  always_ff @(posedge clk_i) begin
    {pending_q, kind_q, pc_q, wide_q, insns_q}       <= {pending, kind, pc, wide, insns};
    {full_q, narrow_q, splits_q, doubted_q, entry_q} <= {full, narrow, splits, doubted, entry};
    if (!rst_ni) begin
      {pending_q, pc_q, insns_q, full_q, narrow_q, splits_q, doubted_q} <= '0;
      kind_q <= hl_pkg::KindTrap;  // any address may follow
    end

    {flush_o, valid_o, kind_o} <= {flush_d, valid_d, kind_d};
    {pc_o, next_o, insns_o}    <= {pc_d, next_d, insns_d};
  end
endmodule
