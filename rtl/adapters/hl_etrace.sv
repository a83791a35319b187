// Turns the ingress port of a RISC-V E-Trace encoder into branches. Takes a block of instructions
// in every cycle, with no handshake.
//
// The port names no targets, so a branch waits here for the next block's address, and comes out
// 1 cycle after that:
//
//   cycle      0               1         2
//   port       0x120, taken    0x100
//   branch_o                             0x120 taken 0x100
//
// An interrupt with no instructions has no address either. If it follows a branch whose target
// matters, that branch is lost and flush_o says so.
module hl_etrace #(
  parameter int PcBits     = 32,
  parameter int RetireBits = 1  // 1: iretire counts an instruction; more: it counts half-words
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic [3:0]            itype_i,      // what ends the block; 0 for nothing special
  input  logic [PcBits-1:0]     iaddr_i,      // the address of its first instruction
  input  logic [RetireBits-1:0] iretire_i,    // how much it retires; see RetireBits
  input  logic                  ilastsize_i,  // its last instruction has 4 bytes, not 2
  output logic                  flush_o,      // a pulse: a branch was lost
  output hl_pkg::branch_t       branch_o      // insns is in the unit of iretire
);
  localparam logic [PcBits-1:0] Even = ~PcBits'(1);  // clears bit 0 of an address
  localparam logic [3:0] Interrupt = 4'd2;  // its itype

  logic       is_branch;  // the block ends in a branch or a trap
  logic [3:0] kind;       // of that branch

  always_comb begin
    is_branch = 1'b1;
    case (itype_i)
      4'd1, Interrupt:     kind = hl_pkg::KindTrap;
      4'd3:                kind = hl_pkg::KindTrapRet;
      4'd4:                kind = hl_pkg::KindNotTaken;
      4'd5:                kind = hl_pkg::KindTaken;
      4'd8:                kind = hl_pkg::KindIcall;
      4'd9:                kind = hl_pkg::KindCall;
      4'd10, 4'd12, 4'd14: kind = hl_pkg::KindIjump;  // 12 swaps coroutines
      4'd11, 4'd15:        kind = hl_pkg::KindJump;
      4'd13:               kind = hl_pkg::KindRet;
      default:             {is_branch, kind} = '0;
    endcase
  end

  logic                  retires;      // the block has instructions
  logic                  arrives;      // there is a block in this cycle
  logic                  has_address;  // iaddr_i is valid
  logic [RetireBits-1:0] before_last;  // half-words before the block's last instruction
  logic [PcBits-1:0]     last;         // that instruction's address

  assign retires     = iretire_i != '0;
  assign arrives     = retires || itype_i != '0;
  assign has_address = retires || itype_i != Interrupt;
  assign before_last = RetireBits > 1 && retires ? iretire_i - (RetireBits'(1) << ilastsize_i) : '0;
  assign last        = iaddr_i + PcBits'({before_last, 1'b0});

  // ---- The previous block's last instruction. A trap gets that address too, unless the port gives
  // its own: that is near enough to where it returns. While pending_q is no branch, its insns goes
  // on adding up.
  hl_pkg::branch_t pending_q;      // the branch that waits for its target; next is not yet known
  logic            wide_q;         // its instruction has 4 bytes
  logic            falls_through;  // this block starts right after it
  logic            lost;           // its target matters, and this block does not give it

  always_ff @(posedge clk_i) begin
    if (arrives) begin
      pending_q.valid <= is_branch;
      pending_q.kind  <= kind;
      pending_q.insns <= (pending_q.valid ? '0 : pending_q.insns) + 32'(iretire_i);
      wide_q          <= ilastsize_i;
      if (has_address) pending_q.pc <= 64'({last & Even});
    end
    pending_q.next <= '0;
    if (!rst_ni) {pending_q.valid, pending_q.insns, pending_q.pc} <= '0;
  end

  hl_falls_through #(.PcBits(PcBits)) u_falls (
    .pc_i(PcBits'(pending_q.pc)), .wide_i(wide_q), .next_i(iaddr_i), .falls_o(falls_through)
  );

  assign lost = !has_address && pending_q.kind != hl_pkg::KindNotTaken &&
                pending_q.kind != hl_pkg::KindCall && pending_q.kind != hl_pkg::KindIcall &&
                pending_q.kind != hl_pkg::KindTrap;

  // ---- The branch, completed by this block's address
  always_ff @(posedge clk_i) begin
    flush_o        <= arrives && pending_q.valid && lost;
    branch_o       <= pending_q;
    branch_o.valid <= arrives && pending_q.valid && !lost;
    branch_o.next  <= 64'({iaddr_i & Even});
    if (has_address && falls_through) begin
      if (pending_q.kind == hl_pkg::KindTaken) branch_o.kind <= hl_pkg::KindNotTaken;
      if (pending_q.kind == hl_pkg::KindCall) branch_o.kind <= hl_pkg::KindJump;
    end
  end
endmodule
