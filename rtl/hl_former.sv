// Forms paths from branches. Takes a branch in every cycle, with no handshake. A path comes out
// 2 cycles after its latch (the back edge that ends it) went in.
//
//   branch --> decoder --> open path --> finished path
//                           |    ^
//                      call v    | return
//                            stack
//
// A latch finishes the open path and opens a new one, whose head is the latch's target. A call or a
// trap pushes the open path, and its return pops it, so a callee's branches stay out of it.
//
// A path's key is {folded, signature, head}. The signature starts as 1, and each conditional branch
// shifts its outcome in from the right:
//
//   start   taken   not taken   taken
//   0001    0011    0110        1101
//
// When the leading 1 is shifted out, or an indirect jump comes, the path is folded: the register
// goes on as a CRC, which still tells paths apart but cannot be read back as outcomes.
module hl_former #(
  parameter  int PcBits        = 32,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int WeightBits    = 0,  // of a path's instruction count: 0, or 32 and up
  parameter  int ClosedOnly    = 0,
  parameter  int StackDepth    = 16,
  parameter  int ReturnBits    = 12,
  localparam int KeyBits       = 1 + SignatureBits + AddressBits,
  localparam int PathBits      = WeightBits + KeyBits
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic                flush_i,       // a thread switch, before this cycle's branch
  input  hl_pkg::branch_t     branch_i,
  output logic                path_valid_o,  // a pulse for each finished path
  output logic [PathBits-1:0] path_o         // {instructions, key}
);
  // ---- The branch, a cycle after it came
  logic                     shifts;         // it shifts the signature and adds `outcome`
  logic                     is_latch;       // it is a back edge
  logic                     suspends;       // it is a call or a trap
  logic                     resumes;        // it is a return from either
  logic                     trap;           // it is a trap or a trap's return
  logic                     indirect;       // it is an indirect jump
  logic [SignatureBits-1:0] outcome;        // 1 if taken, 0 if not, or a hash of an indirect target
  hl_pkg::branch_t          branch_q;       // the branch itself; insns is 0 if there is none
  logic [AddressBits-1:0]   target;         // the head of the path that a latch opens
  logic                     unused_branch;  // valid, kind and the address bits not kept

  hl_decoder #(.PcBits(PcBits), .SignatureBits(SignatureBits)) u_decoder (
    .clk_i, .rst_ni, .branch_i, .shifts_o(shifts), .is_latch_o(is_latch), .suspends_o(suspends),
    .resumes_o(resumes), .trap_o(trap), .indirect_o(indirect), .outcome_o(outcome)
  );

  always_ff @(posedge clk_i) begin
    branch_q <= branch_i;
    if (!branch_i.valid) branch_q.insns <= '0;
  end

  assign target        = AddressBits'(branch_q.next);
  assign unused_branch = ^branch_q;

  // ---- The open path. If none is open, `folded` and `signature` are 0, as they are in no path.
  //
  // A return's frame comes out of the stack a cycle late, just in time for the next branch.
  logic                     resumed;     // the previous cycle's return found its frame
  logic                     open;        // a path is open: a latch has been seen in this frame
  logic                     folded;      // its signature has become a CRC
  logic                     shifts_out;  // the next shift pushes a 1 out of the signature
  logic [SignatureBits-1:0] signature;   // its outcomes so far
  logic [SignatureBits-1:0] feedback;    // the CRC's polynomial if a 1 is shifted out, else 0
  logic [AddressBits-1:0]   head;        // the address at which it began
  logic [PathBits-1:0]      path_q;      // {instructions, key} after the previous cycle's branch
  logic [PathBits-1:0]      frame_path;  // the same of the frame that was resumed
  logic [PathBits-1:0]      path;        // the same before this branch
  logic [PathBits-1:0]      extended;    // the same with this branch added

  assign path                      = resumed ? frame_path : path_q;
  assign {folded, signature, head} = path[KeyBits-1:0];

  assign open       = folded || signature != '0;
  assign shifts_out = signature[SignatureBits-1];
  assign feedback   = shifts_out ? hl_pkg::SignatureTaps[SignatureBits-1:0] : '0;
  assign extended[KeyBits-1:0] =
      shifts ? {folded || shifts_out || indirect, (signature << 1) ^ feedback ^ outcome, head}
             : {folded, signature, head};

  if (WeightBits > 0) begin : g_instructions
    logic [WeightBits:0] sum;  // the path's instructions; the top bit says to saturate

    assign sum = {1'b0, path[PathBits-1:KeyBits]} + (WeightBits + 1)'(branch_q.insns);
    assign extended[PathBits-1:KeyBits] = sum[WeightBits] ? '1 : sum[WeightBits-1:0];
  end

  // ---- Suspended frames. The stack starts to look for a return's frame as the return comes in.
  logic discard;       // empty the stack and close the path
  logic trap_returns;  // the branch that is coming in is a trap's return
  logic returns;       // it is that, or a plain return

  assign discard      = flush_i || !rst_ni;
  assign trap_returns = branch_i.kind == hl_pkg::KindTrapRet;
  assign returns      = branch_i.kind == hl_pkg::KindRet || trap_returns;

  hl_stack #(.Width(PathBits), .Depth(StackDepth), .ReturnBits(ReturnBits)) u_stack (
    .clk_i, .clear_i(discard),
    .seek_i(returns), .seek_trap_i(trap_returns), .target_i(ReturnBits'(branch_i.next)),
    .push_i(suspends), .pop_i(resumes), .trap_i(trap), .pc_i(ReturnBits'(branch_q.pc)),
    .data_i(extended), .found_o(resumed), .data_o(frame_path)
  );

  // ---- The next state
  always_ff @(posedge clk_i) begin
    path_q <= is_latch ? PathBits'({SignatureBits'(1), target}) : extended;
    if (discard || suspends || resumes || !(open || is_latch)) path_q[KeyBits-1:AddressBits] <= '0;

    path_valid_o <= rst_ni && is_latch && open && (ClosedOnly == 0 || target == head);
    path_o       <= extended;
  end

`ifdef FORMAL
  // No path has a key that is 0 above its head, so none can be mistaken for a cleared entry.
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      if (path_valid_o) never_blank: assert (path_o[KeyBits-1:AddressBits] != '0);
      cover (resumed && folded);
    end
  end
`endif
endmodule
