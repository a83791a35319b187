// Forms paths from branches. Takes a branch in every cycle and never stalls; a path comes out
// 2 cycles after its latch went in.
//
//   branch --> decoder --> open path --> finished path
//                           |    ^
//                      call v    | return
//                            stack
//
// A key is {folded, signature, head}. The signature starts as 1 and outcomes shift in from the
// right; when the 1 falls off the top, or an indirect jump comes, it goes on as a CRC.
module hl_former #(
  parameter  int PcBits        = 32,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int WeightBits    = 0,  // of a path's instruction count; 0 keeps none, else 32 or more
  parameter  int ClosedOnly    = 0,
  parameter  int StackDepth    = 16,
  parameter  int ReturnBits    = 12,
  localparam int KeyBits       = 1 + SignatureBits + AddressBits,
  localparam int PathBits      = WeightBits + KeyBits
) (
  input  logic                clk_i,
  input  logic                rst_ni,
  input  logic                flush_i,  // forgets the open path and the stack, before this branch
  input  logic                branch_valid_i,
  input  logic [3:0]          branch_kind_i,
  input  logic [PcBits-1:0]   branch_pc_i,
  input  logic [PcBits-1:0]   branch_next_i,
  input  logic [31:0]         branch_insns_i,
  output logic                path_valid_o,
  output logic [PathBits-1:0] path_o  // {instructions, key}
);
  localparam int FrameBits = 2 + ReturnBits + PathBits;

  // ---- The branch, decoded.
  logic marks, latches, suspends, resumes, trap, indirect;
  logic [SignatureBits-1:0] mark;
  logic [AddressBits-1:0] target_q;
  logic [ReturnBits-1:0] pc_q, next_q;

  hl_decoder #(.PcBits(PcBits), .SignatureBits(SignatureBits)) u_decoder (
    .clk_i, .valid_i(branch_valid_i && rst_ni), .kind_i(branch_kind_i), .pc_i(branch_pc_i),
    .next_i(branch_next_i), .marks_o(marks), .latches_o(latches), .suspends_o(suspends),
    .resumes_o(resumes), .trap_o(trap), .indirect_o(indirect), .mark_o(mark)
  );

  always_ff @(posedge clk_i) begin
    target_q <= AddressBits'(branch_next_i);
    pc_q     <= ReturnBits'(branch_pc_i);
    next_q   <= ReturnBits'(branch_next_i);
  end

  // ---- The open path with that branch added. Unless open_q, it runs on but means nothing.
  logic open_q, folded_q, spills, reloads;
  logic [SignatureBits-1:0] signature_q, feedback;
  logic [AddressBits-1:0] head_q;
  logic [PathBits-1:0] extended, frame_path;

  assign spills   = signature_q[SignatureBits-1];
  assign feedback = spills ? hl_pkg::SignatureTaps[SignatureBits-1:0] : '0;
  assign extended[KeyBits-1:0] =
      marks ? {folded_q || spills || indirect, (signature_q << 1) ^ feedback ^ mark, head_q}
            : {folded_q, signature_q, head_q};

  if (WeightBits > 0) begin : g_instructions
    logic [31:0] insns_q;  // 0 when there is no branch
    logic [WeightBits-1:0] weight_q;
    logic [WeightBits:0] sum;

    assign sum = {1'b0, weight_q} + (WeightBits + 1)'(insns_q);
    assign extended[PathBits-1:KeyBits] = sum[WeightBits] ? '1 : sum[WeightBits-1:0];

    always_ff @(posedge clk_i) begin
      insns_q <= branch_valid_i ? branch_insns_i : '0;
      if (latches) weight_q <= '0;
      else if (reloads) weight_q <= frame_path[PathBits-1:KeyBits];
      else if (!resumes) weight_q <= extended[PathBits-1:KeyBits];
    end
  end else begin : g_count
    logic unused_insns;
    assign unused_insns = ^branch_insns_i;
  end

  // ---- Suspended frames. A plain return leaves a trap's frame where it is.
  //
  // The stack cannot show a frame in the cycle after its push. The path is then still in the open
  // path's registers, so only the frame's label need be kept aside.
  logic forget, no_frame, fresh_q, frame_trap, frame_open, lands;
  logic [ReturnBits-1:0] frame_pc, distance;
  logic [ReturnBits+1:0] label, fresh_label_q, stored_label;
`ifdef FORMAL
  logic [StackDepth*FrameBits-1:0] f_frames;
`endif

  assign forget  = flush_i || !rst_ni;
  assign label   = {trap, open_q, pc_q};
  assign reloads = resumes && !fresh_q;
  assign {frame_trap, frame_open, frame_pc} = fresh_q ? fresh_label_q : stored_label;

  always_ff @(posedge clk_i) {fresh_q, fresh_label_q} <= {suspends, label};

  hl_stack #(.Width(FrameBits), .Depth(StackDepth)) u_stack (
`ifdef FORMAL
    .f_used_o(f_frames),
`endif
    .clk_i, .clear_i(forget), .push_i(suspends), .data_i({label, extended}),
    .pop_i(resumes && !no_frame && (trap || !frame_trap)),
    .empty_o(no_frame), .top_o({stored_label, frame_path})
  );

  // A call returns 1 to 15 bytes past itself; a trap may also return to where it struck.
  assign distance = next_q - frame_pc;
  assign lands    = !no_frame && frame_trap == trap && (distance >> 4) == '0 &&
                    (trap || distance[3:0] != '0);

  // ---- The next state. A return loads the frame whether or not it lands, so that the slow
  // comparison decides one bit only.
  always_ff @(posedge clk_i) begin
    if (latches) {folded_q, signature_q, head_q} <= {1'b0, SignatureBits'(1), target_q};
    else if (reloads) {folded_q, signature_q, head_q} <= frame_path[KeyBits-1:0];
    else {folded_q, signature_q, head_q} <= extended[KeyBits-1:0];

    if (forget || suspends) open_q <= 1'b0;
    else if (resumes) open_q <= frame_open && lands;
    else if (latches) open_q <= 1'b1;

    path_valid_o <= rst_ni && latches && open_q && (ClosedOnly == 0 || target_q == head_q);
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
        if (f_frames[(i+1)*FrameBits-2]) assert (f_frames[i*FrameBits+AddressBits+:SignatureBits+1]);
      end
      cover ($past(reloads && rst_ni) && open_q && folded_q);
    end
  end
`endif
endmodule
