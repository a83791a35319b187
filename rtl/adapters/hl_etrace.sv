// Turns the ingress port of a RISC-V E-Trace encoder into branches. Takes a block of instructions
// in every cycle, and never stalls.
//
// The port names no targets, so a branch waits here for the next block's address, and comes out
// 1 cycle after that. An interrupt with no instructions has no address either. If it follows a
// branch whose target matters, that branch is lost and flush_o says so.
module hl_etrace #(
  parameter int PcBits     = 32,
  parameter int RetireBits = 1   // 1: iretire counts an instruction; more: it counts half-words
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,
  input  logic [3:0]            itype_i,
  input  logic [PcBits-1:0]     iaddr_i,
  input  logic [RetireBits-1:0] iretire_i,
  input  logic                  ilastsize_i,
  output logic                  flush_o,
  output logic                  valid_o,
  output logic [3:0]            kind_o,
  output logic [PcBits-1:0]     pc_o,
  output logic [PcBits-1:0]     next_o,
  output logic [31:0]           insns_o  // in the unit of iretire
);
  localparam logic [PcBits-1:0] Even = ~PcBits'(1);
  localparam logic [3:0] Interrupt = 4'd2;

  logic branches;
  logic [3:0] kind;

  always_comb begin
    branches = 1'b1;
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
      default:             {branches, kind} = '0;
    endcase
  end

  logic retires, arrives, has_address;
  logic [RetireBits-1:0] before_last;  // in half-words
  logic [PcBits-1:0] last;

  assign retires     = iretire_i != '0;
  assign arrives     = retires || itype_i != '0;
  assign has_address = retires || itype_i != Interrupt;
  assign before_last = RetireBits > 1 && retires ? iretire_i - (RetireBits'(1) << ilastsize_i) : '0;
  assign last        = iaddr_i + PcBits'({before_last, 1'b0});

  // ---- The previous block's last instruction. A trap is placed there too, unless the port says
  // where it struck: that is near enough to where it returns.
  logic branch_q, wide_q, falls, lost;
  logic [3:0] kind_q;
  logic [PcBits-1:0] pc_q;
  logic [31:0] insns_q;

  always_ff @(posedge clk_i) begin
    if (arrives) begin
      {branch_q, kind_q, wide_q} <= {branches, kind, ilastsize_i};
      insns_q <= (branch_q ? '0 : insns_q) + 32'(iretire_i);
      if (has_address) pc_q <= last & Even;
    end
    if (!rst_ni) {branch_q, insns_q, pc_q} <= '0;
  end

  hl_falls_through #(.PcBits(PcBits)) u_falls (
    .pc_i(pc_q), .wide_i(wide_q), .next_i(iaddr_i), .falls_o(falls)
  );

  assign lost = !has_address && kind_q != hl_pkg::KindNotTaken && kind_q != hl_pkg::KindCall &&
                kind_q != hl_pkg::KindIcall && kind_q != hl_pkg::KindTrap;

  always_ff @(posedge clk_i) begin
    valid_o <= arrives && branch_q && !lost;
    flush_o <= arrives && branch_q && lost;
    pc_o    <= pc_q;
    next_o  <= iaddr_i & Even;
    insns_o <= insns_q;
    kind_o  <= kind_q;
    if (has_address && falls && kind_q == hl_pkg::KindTaken) kind_o <= hl_pkg::KindNotTaken;
    if (has_address && falls && kind_q == hl_pkg::KindCall) kind_o <= hl_pkg::KindJump;
  end
endmodule
