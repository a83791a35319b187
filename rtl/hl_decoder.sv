// Works out all that a branch means without knowing the open path, which keeps that work out of
// the former's one-cycle loop. Latency 1 cycle; takes a branch in every cycle.
module hl_decoder #(
  parameter int PcBits        = 32,
  parameter int SignatureBits = 16
) (
  input  logic                     clk_i,
  input  logic                     valid_i,
  input  logic [3:0]               kind_i,
  input  logic [PcBits-1:0]        pc_i,
  input  logic [PcBits-1:0]        next_i,
  // These four are low when there is no branch.
  output logic                     marks_o,     // it shifts the signature and adds mark_o
  output logic                     latches_o,   // it is a back edge
  output logic                     suspends_o,  // it is a call or a trap
  output logic                     resumes_o,   // it is a return from either
  output logic                     trap_o,      // which of the two
  output logic                     indirect_o,
  output logic [SignatureBits-1:0] mark_o
);
  // Each bit of an indirect jump's mark is the parity of a random half of its target. Adding the
  // target as it is would let nearby targets cancel outcomes, and each other.
  function automatic logic [64*SignatureBits-1:0] halves(input int count);
    for (int i = 0; i < count; i++) halves[64*i+:64] = hl_pkg::random_constant(i);
  endfunction
  localparam logic [64*SignatureBits-1:0] Halves = halves(SignatureBits);

  logic taken, conditional, indirect, jumps, calls, traps, returns, trap_returns;

  assign taken        = kind_i == hl_pkg::KindTaken;
  assign conditional  = kind_i == hl_pkg::KindNotTaken || taken;
  assign indirect     = kind_i == hl_pkg::KindIjump;
  assign jumps        = kind_i == hl_pkg::KindJump || taken || indirect;
  assign calls        = kind_i == hl_pkg::KindCall || kind_i == hl_pkg::KindIcall;
  assign traps        = kind_i == hl_pkg::KindTrap;
  assign returns      = kind_i == hl_pkg::KindRet;
  assign trap_returns = kind_i == hl_pkg::KindTrapRet;

  always_ff @(posedge clk_i) begin
    marks_o    <= valid_i && (conditional || indirect);
    latches_o  <= valid_i && jumps && next_i <= pc_i;
    suspends_o <= valid_i && (calls || traps);
    resumes_o  <= valid_i && (returns || trap_returns);
    trap_o     <= traps || trap_returns;
    indirect_o <= indirect;
    mark_o     <= SignatureBits'(taken);
    if (indirect) begin
      for (int i = 0; i < SignatureBits; i++) mark_o[i] <= ^(next_i & Halves[64*i+:PcBits]);
    end
  end
endmodule
