// Works out what a branch does to a path, as far as that does not depend on the open path. This
// keeps the address comparison and the target's hash out of the former's one-cycle loop.
// Latency 1 cycle; takes a branch in every cycle, with no handshake.
module hl_decoder #(
  parameter int PcBits        = 32,
  parameter int SignatureBits = 16,
  parameter int CutPaths      = 0
) (
  input  logic                          clk_i,
  input  logic                          rst_ni,     // while low, branches are ignored
  input  hl_pkg::branch_t               branch_i,
  output logic                          valid_o,    // there is a branch
  output logic [hl_pkg::ActionBits-1:0] action_o,   // does nothing if there is none
  output logic [SignatureBits-1:0]      outcome_o,  // to XOR into the signature after it shifts
  output logic [PcBits-1:0]             target_o,   // the head of a path that it opens
  output logic [PcBits-1:0]             pc_o,
  output logic [31:0]                   insns_o     // 0 if there is no branch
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
  logic              unused_branch;  // the address bits from PcBits up

  assign valid         = branch_i.valid && rst_ni;
  assign pc            = PcBits'(branch_i.pc);
  assign next          = PcBits'(branch_i.next);
  assign unused_branch = ^branch_i;

  logic not_taken;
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
  assign not_taken    = branch_i.kind == hl_pkg::KindNotTaken;
  assign conditional  = not_taken || taken;
  assign indirect     = branch_i.kind == hl_pkg::KindIjump;
  assign folds        = indirect && CutPaths == 0;
  assign jumps        = branch_i.kind == hl_pkg::KindJump || taken || indirect;
  assign calls        = branch_i.kind == hl_pkg::KindCall || branch_i.kind == hl_pkg::KindIcall;
  assign traps        = branch_i.kind == hl_pkg::KindTrap;
  assign returns      = branch_i.kind == hl_pkg::KindRet;
  assign trap_returns = branch_i.kind == hl_pkg::KindTrapRet;

  // next > pc, by a carry chain that shares hl_range's inverters. For `<=`, Yosys would invert the
  // other side, and add a test for equality.
  logic forward;

  assign forward = 1'(({1'b0, next} + {1'b0, ~pc}) >> PcBits);

  always_ff @(posedge clk_i) begin
    action_o[hl_pkg::Shifts]   <= valid && (conditional || folds);
    action_o[hl_pkg::Indirect] <= indirect && (valid || folds);  // a fold also needs Shifts
    action_o[hl_pkg::Latches]  <= valid && jumps && !forward;
    action_o[hl_pkg::Suspends] <= valid && (calls || traps);
    action_o[hl_pkg::Resumes]  <= valid && (returns || trap_returns);
    action_o[hl_pkg::OfTrap]   <= traps || trap_returns;

    valid_o   <= valid;
    target_o  <= CutPaths != 0 && not_taken ? pc : next;
    pc_o      <= pc;
    insns_o   <= branch_i.valid ? branch_i.insns : '0;
    outcome_o <= SignatureBits'(taken);
    if (folds) begin
      for (int i = 0; i < SignatureBits; i++) outcome_o[i] <= ^(next & ParityMasks[64*i+:PcBits]);
    end
  end
endmodule
