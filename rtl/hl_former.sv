// Forms paths from branches. Takes a branch in every cycle, with no handshake. A path comes out
// 2 cycles after the branch that ends it went in.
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
//
// With ScopeAll, a call or a trap also opens a path at its target, and a return finishes the open
// path. If the return finds no frame, a path opens at its target.
//
// With CutPaths, nothing folds. An indirect jump finishes the path, and so does the conditional
// branch whose outcome would fill the signature. If that is taken, the next path opens at its
// target. If not, its next address is unknown, so it opens the next path at its own address, and
// its outcome is the first of that path and no part of the old one.
module hl_former #(
  parameter  int PcBits        = 32,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int WeightBits    = 0,  // of a path's instruction count: 0, or 32 and up
  parameter  int ClosedOnly    = 0,
  parameter  int Scope         = hl_pkg::ScopeLoops,
  parameter  int CutPaths      = 0,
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
  localparam bit All = Scope == hl_pkg::ScopeAll;
  localparam bit Cuts = CutPaths != 0;

  // ---- The branch, a cycle after it came
  logic                     shifts;         // it shifts the signature and adds `outcome`
  logic                     is_latch;       // it is a back edge
  logic                     suspends;       // it is a call or a trap
  logic                     resumes;        // it is a return from either
  logic                     trap;           // it is a trap or a trap's return
  logic                     indirect;       // it is an indirect jump that folds the path
  logic                     jumps_away;     // it is one that cuts the path instead
  logic                     falls;          // it is a not-taken branch that may cut the path
  logic [SignatureBits-1:0] outcome;        // 1 if taken, 0 if not, or a hash of an indirect target
  hl_pkg::branch_t          branch_q;       // the branch itself; insns is 0 if there is none
  logic [AddressBits-1:0]   target;         // the head of a path that it opens
  logic                     unused_branch;  // valid, kind and the address bits not kept

  hl_decoder #(.PcBits(PcBits), .SignatureBits(SignatureBits), .CutPaths(CutPaths)) u_decoder (
    .clk_i, .rst_ni, .branch_i, .shifts_o(shifts), .is_latch_o(is_latch), .suspends_o(suspends),
    .resumes_o(resumes), .trap_o(trap), .indirect_o(indirect), .jumps_away_o(jumps_away),
    .outcome_o(outcome)
  );

  always_ff @(posedge clk_i) begin
    branch_q <= branch_i;
    if (!branch_i.valid) branch_q.insns <= '0;
  end

  assign falls         = Cuts && shifts && !outcome[0];
  assign target        = AddressBits'(falls ? branch_q.pc : branch_q.next);
  assign unused_branch = ^branch_q;

  // ---- The open path. If none is open, `folded` and `signature` are 0, as they are in no path.
  //
  // A return's frame comes out of the stack a cycle late, just in time for the next branch.
  logic                     resumed;     // the previous cycle's return found its frame
  logic                     open;        // a path is open
  logic                     started_q;   // one has been since the last flush; with ScopeAll, one is
  logic                     fills;       // this branch's outcome is the last that would fit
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

  assign open       = All ? started_q : folded || signature != '0;
  assign fills      = Cuts && shifts && signature[SignatureBits-2];
  assign shifts_out = !Cuts && signature[SignatureBits-1];
  assign feedback   = shifts_out ? hl_pkg::SignatureTaps[SignatureBits-1:0] : '0;
  assign extended[KeyBits-1:0] =
      shifts && !(fills && falls)
          ? {folded || shifts_out || indirect, (signature << 1) ^ feedback ^ outcome, head}
          : {folded, signature, head};

  if (WeightBits > 0) begin : g_instructions
    logic [WeightBits:0] sum;  // the path's instructions; the top bit says to saturate

    assign sum = {1'b0, path[PathBits-1:KeyBits]} + (WeightBits + 1)'(branch_q.insns);
    assign extended[PathBits-1:KeyBits] = sum[WeightBits] ? '1 : sum[WeightBits-1:0];
  end

  // ---- Suspended frames. The stack starts to look for a return's frame as the return comes in.
  // With ScopeAll it holds only open paths, so that a return never has to look into its frame.
  logic discard;       // empty the stack and close the path
  logic trap_returns;  // the branch that is coming in is a trap's return
  logic returns;       // it is that, or a plain return

  assign discard      = flush_i || !rst_ni;
  assign trap_returns = branch_i.kind == hl_pkg::KindTrapRet;
  assign returns      = branch_i.kind == hl_pkg::KindRet || trap_returns;

`ifdef FORMAL
  logic [StackDepth-1:0]          f_held;   // the slots that hold a frame
  logic [StackDepth*PathBits-1:0] f_paths;  // the path in each

  // What holds of the open path holds of every suspended one.
  for (genvar i = 0; i < StackDepth; i++) begin : g_proof
    logic [SignatureBits:0] marks;  // {folded, signature}

    assign marks = f_paths[i*PathBits+AddressBits+:SignatureBits+1];
    always @(posedge clk_i) begin
      if (!$initstate && f_held[i]) begin
        if (All) assert (started_q && marks != '0);
        if (Cuts) assert (marks[SignatureBits-:2] == '0);
      end
    end
  end
`endif

  hl_stack #(.Width(PathBits), .Depth(StackDepth), .ReturnBits(ReturnBits)) u_stack (
`ifdef FORMAL
    .f_held_o(f_held), .f_words_o(f_paths),
`endif
    .clk_i, .clear_i(discard),
    .seek_i(returns), .seek_trap_i(trap_returns), .target_i(ReturnBits'(branch_i.next)),
    .push_i(suspends && (!All || started_q)), .pop_i(resumes), .trap_i(trap),
    .pc_i(ReturnBits'(branch_q.pc)), .data_i(extended), .found_o(resumed), .data_o(frame_path)
  );

  // ---- The next state
  logic finishes;  // this branch ends the open path, if there is one
  logic opens;     // a path starts at `target`, unless a return finds its frame
  logic leaves;    // it leaves the frame
  logic closes;    // it is a back edge to the open path's head, and its target is part of the path

  assign leaves   = suspends || resumes;
  assign finishes = is_latch || fills || jumps_away || (All && resumes);
  assign opens    = is_latch || fills || (jumps_away && (All || open)) || (All && leaves);
  assign closes   = is_latch && !jumps_away && target == head;

  always_ff @(posedge clk_i) begin
    path_q <= opens ? PathBits'({SignatureBits'({falls, !falls}), target}) : extended;
    if (discard || !(opens || (open && !leaves))) path_q[KeyBits-1:AddressBits] <= '0;
    started_q <= !discard && (started_q || opens);

    path_valid_o <= rst_ni && finishes && open && (ClosedOnly == 0 || closes);
    path_o       <= extended;
  end

`ifdef FORMAL
  // No path has a key that is 0 above its head, so none can be mistaken for a cleared entry.
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      if (path_valid_o) never_blank: assert (path_o[KeyBits-1:AddressBits] != '0);
      opens_iff_marked: assert (open == (folded || signature != '0));
      if (Cuts) begin
        has_room: assert (!folded && !signature[SignatureBits-1]);
        if (path_valid_o) never_folded: assert (!path_o[KeyBits-1]);
      end
      if (All && $past(!discard && (open || leaves))) stays_open: assert (open);
      cover (resumed && (Cuts ? fills && falls : folded));
    end
  end
`endif
endmodule
