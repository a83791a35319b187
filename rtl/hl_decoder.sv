// Works out what a branch does to a path, as far as that does not depend on the open path. This
// keeps the address comparison and the target's hash out of the former's one-cycle loop.
// Latency 1 cycle; takes a branch in every cycle, with no handshake.
module hl_decoder #(
  parameter int PcBits        = 32,
  parameter int SignatureBits = 16,
  parameter int CutPaths      = 0
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,  // while low, branches are ignored
  input  hl_pkg::branch_t          branch_i,
  // The next five are low when there is no branch.
  output logic                     shifts_o,      // a conditional branch, or an ijump that folds
  output logic                     jumps_away_o,  // an indirect jump that cuts the path instead
  output logic                     is_latch_o,    // a back edge: it ends a path and starts one
  output logic                     suspends_o,    // a call or a trap
  output logic                     resumes_o,     // a return from either
  output logic                     trap_o,        // a trap or its return, not a call or its return
  output logic                     indirect_o,    // an indirect jump that folds
  output logic [SignatureBits-1:0] outcome_o      // to XOR into the signature after it shifts
);
  // A conditional branch's outcome is 1 if it is taken. An indirect jump's is a hash of its target:
  // each bit is the parity of a fixed random half of the target's bits. With the plain target,
  // nearby targets would cancel each other, and the outcomes of conditional branches.
  function automatic logic [64*SignatureBits-1:0] parity_masks(input int count);
    for (int i = 0; i < count; i++) parity_masks[64*i+:64] = hl_pkg::random_constant(i);
  endfunction
  localparam logic [64*SignatureBits-1:0] ParityMasks = parity_masks(SignatureBits);

  logic              valid;          // there is a branch, outside reset
  logic [PcBits-1:0] pc;
  logic [PcBits-1:0] next;
  logic              unused_branch;  // insns, and the address bits from PcBits up

  assign valid         = branch_i.valid && rst_ni;
  assign pc            = PcBits'(branch_i.pc);
  assign next          = PcBits'(branch_i.next);
  assign unused_branch = ^branch_i;

  logic taken;        // a conditional branch that is taken
  logic conditional;  // a conditional branch, taken or not
  logic indirect;     // an indirect jump
  logic folds;        // one that folds the path
  logic jumps;        // a jump or a taken branch, so it may be a back edge
  logic calls;
  logic traps;
  logic returns;
  logic trap_returns;

  assign taken        = branch_i.kind == hl_pkg::KindTaken;
  assign conditional  = branch_i.kind == hl_pkg::KindNotTaken || taken;
  assign indirect     = branch_i.kind == hl_pkg::KindIjump;
  assign folds        = indirect && CutPaths == 0;
  assign jumps        = branch_i.kind == hl_pkg::KindJump || taken || indirect;
  assign calls        = branch_i.kind == hl_pkg::KindCall || branch_i.kind == hl_pkg::KindIcall;
  assign traps        = branch_i.kind == hl_pkg::KindTrap;
  assign returns      = branch_i.kind == hl_pkg::KindRet;
  assign trap_returns = branch_i.kind == hl_pkg::KindTrapRet;

  always_ff @(posedge clk_i) begin
    shifts_o     <= valid && (conditional || folds);
    jumps_away_o <= valid && indirect && !folds;
    is_latch_o   <= valid && jumps && next <= pc;
    suspends_o   <= valid && (calls || traps);
    resumes_o    <= valid && (returns || trap_returns);
    trap_o       <= traps || trap_returns;
    indirect_o   <= folds;
    outcome_o    <= SignatureBits'(taken);
    if (folds) begin
      for (int i = 0; i < SignatureBits; i++) outcome_o[i] <= ^(next & ParityMasks[64*i+:PcBits]);
    end
  end
endmodule
