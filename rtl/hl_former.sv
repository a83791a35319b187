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
  localparam int FrameBits = 2 + ReturnBits + PathBits;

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

  // ---- The open path. While open_q is low, its registers still change but mean nothing.
  logic                     open_q;       // a path is open: a latch has been seen in this frame
  logic                     folded_q;     // its signature has become a CRC
  logic                     shifts_out;   // the next shift pushes a 1 out of the signature
  logic                     reloads;      // a return loads the path from the stack's RAM
  logic [SignatureBits-1:0] signature_q;  // its outcomes so far
  logic [SignatureBits-1:0] feedback;     // the CRC's polynomial if a 1 is shifted out, else 0
  logic [AddressBits-1:0]   head_q;       // the address at which it began
  logic [PathBits-1:0]      extended;     // {instructions, key} with this branch added
  logic [PathBits-1:0]      frame_path;   // {instructions, key} of the top frame

  assign shifts_out = signature_q[SignatureBits-1];
  assign feedback   = shifts_out ? hl_pkg::SignatureTaps[SignatureBits-1:0] : '0;
  assign extended[KeyBits-1:0] =
      shifts ? {folded_q || shifts_out || indirect, (signature_q << 1) ^ feedback ^ outcome, head_q}
             : {folded_q, signature_q, head_q};

  if (WeightBits > 0) begin : g_instructions
    logic [WeightBits-1:0] weight_q;  // the open path's instructions so far
    logic [WeightBits:0]   sum;       // with this branch's; the top bit says to saturate

    assign sum = {1'b0, weight_q} + (WeightBits + 1)'(branch_q.insns);
    assign extended[PathBits-1:KeyBits] = sum[WeightBits] ? '1 : sum[WeightBits-1:0];

    always_ff @(posedge clk_i) begin
      if (is_latch) weight_q <= '0;
      else if (reloads) weight_q <= frame_path[PathBits-1:KeyBits];
      else if (!resumes) weight_q <= extended[PathBits-1:KeyBits];
    end
  end

  // ---- Suspended frames, each {header, path}. A plain return leaves a trap's frame where it is.
  //
  // The stack cannot show a frame in the cycle after its push. The path is then still in the open
  // path's registers, so only the frame's header needs a register of its own.
  logic                  discard;          // empty the stack and close the path
  logic                  no_frame;         // the stack is empty
  logic                  just_pushed_q;    // the previous cycle pushed a frame
  logic                  frame_trap;       // the top frame was pushed by a trap
  logic                  frame_open;       // it holds an open path
  logic                  return_matches;   // this return belongs to the top frame
  logic [ReturnBits-1:0] frame_pc;         // the address of that frame's call or trap
  logic [ReturnBits-1:0] distance;         // from there to this return's target
  logic [ReturnBits+1:0] header;           // {trap, open, pc} of a frame pushed in this cycle
  logic [ReturnBits+1:0] pushed_header_q;  // the previous cycle's
  logic [ReturnBits+1:0] stored_header;    // that of the top frame in the RAM
`ifdef FORMAL
  logic [StackDepth*FrameBits-1:0] f_frames;  // the frames in use, from the top down
`endif

  assign discard = flush_i || !rst_ni;
  assign header  = {trap, open_q, ReturnBits'(branch_q.pc)};
  assign reloads = resumes && !just_pushed_q;
  assign {frame_trap, frame_open, frame_pc} = just_pushed_q ? pushed_header_q : stored_header;

  always_ff @(posedge clk_i) {just_pushed_q, pushed_header_q} <= {suspends, header};

  hl_stack #(.Width(FrameBits), .Depth(StackDepth)) u_stack (
`ifdef FORMAL
    .f_used_o(f_frames),
`endif
    .clk_i, .clear_i(discard), .push_i(suspends), .data_i({header, extended}),
    .pop_i(resumes && !no_frame && (trap || !frame_trap)),
    .empty_o(no_frame), .top_o({stored_header, frame_path})
  );

  // A call returns 1 to 15 bytes past itself. A trap may also return to its own address.
  assign distance       = ReturnBits'(branch_q.next) - frame_pc;
  assign return_matches = !no_frame && frame_trap == trap && (distance >> 4) == '0 &&
                          (trap || distance[3:0] != '0);

  // ---- The next state. A return loads the frame whether or not it matches, so that the slow
  // comparison decides only open_q.
  always_ff @(posedge clk_i) begin
    if (is_latch) {folded_q, signature_q, head_q} <= {1'b0, SignatureBits'(1), target};
    else if (reloads) {folded_q, signature_q, head_q} <= frame_path[KeyBits-1:0];
    else {folded_q, signature_q, head_q} <= extended[KeyBits-1:0];

    if (discard || suspends) open_q <= 1'b0;
    else if (resumes) open_q <= frame_open && return_matches;
    else if (is_latch) open_q <= 1'b1;

    path_valid_o <= rst_ni && is_latch && open_q && (ClosedOnly == 0 || target == head_q);
    path_o       <= extended;
  end

`ifdef FORMAL
  // No path has a key that is 0 above its head, so none can be mistaken for a cleared entry.
  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    else begin
      if (path_valid_o) never_blank: assert (path_o[KeyBits-1:AddressBits] != '0);
      if (open_q) assert (folded_q || signature_q != '0);
      for (int i = 0; i < StackDepth; i++) begin
        if (f_frames[(i+1)*FrameBits-2]) begin
          assert (f_frames[i*FrameBits+AddressBits+:SignatureBits+1]);
        end
      end
      cover ($past(reloads && rst_ni) && open_q && folded_q);
    end
  end
`endif
endmodule
