// Lets decoded branches wait for the stack, which does one thing in a cycle while a wide processor
// can retire a call and a return together. Takes a branch in each lane in every cycle, with no
// handshake. One that need not wait is shown as `next` 2 cycles later, and comes out 1 after that.
//
// In each cycle a group of the oldest branches leaves, as many as there are lanes. A group ends with
// its first call, return or trap, which is moved to the last lane, so that only that lane needs
// wires to the stack. It also ends before a branch that flushes. A lane with no branch is blank.
//
//   waiting   taken  call  latch  return  taken
//   groups    [taken - - call]  [latch - - return]  [taken - - -]
//
// A branch that finds the buffer full is lost. The next one that is stored then flushes the former,
// so that no path is formed across the hole.
module hl_buffer #(
  parameter int Lanes    = 4,   // 2 to 4
  parameter int Depth    = 16,
  parameter int Width    = 46,  // of a branch, whose low bits are its action
  parameter int InsnBits = 0    // its top bits, which are 0 in a blank lane, as its action is
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   flush_i,       // a thread switch, before this cycle's branches
  input  logic [Lanes-1:0]       valid_i,       // any of the lanes may be
  input  logic [Lanes*Width-1:0] branches_i,    // lane 0, in the low bits, is the oldest
  output logic [Lanes-1:0]       lost_o,        // a bit for each lost in the previous cycle
  output logic                   empty_o,
  output logic                   next_valid_o,  // a group comes out in the next cycle
  output logic                   next_flush_o,  // the former must start afresh before it
  output logic [Width-1:0]       next_last_o,   // its last lane, if that uses the stack
  output logic [Lanes*Width-1:0] group_o
);
  localparam int WordBits = Width + 1;  // {branch, flushes}
  localparam logic [Width-1:0] Blanked =
      ~({Width{1'b1}} >> InsnBits) | Width'({hl_pkg::ActionBits{1'b1}});

  // ---- In
  logic                      owed;    // the oldest of this cycle's branches flushes
  logic                      owed_q;  // a flush is still owed, for want of a branch
  logic [Lanes*WordBits-1:0] in_words;

  assign owed = flush_i || lost_o != '0 || owed_q;

  for (genvar i = 0; i < Lanes; i++) begin : g_in
    assign in_words[i*WordBits+:WordBits] =
        {branches_i[i*Width+:Width], owed && (valid_i & ~({Lanes{1'b1}} << i)) == '0};
  end

  always_ff @(posedge clk_i) owed_q <= rst_ni && owed && valid_i == '0;

  // ---- Out. Each of these has a bit or a field for each of the oldest branches.
  logic [Lanes-1:0]          waiting;  // there is one
  logic [Lanes-1:0]          flushes;
  logic [Lanes-1:0]          stacks;   // it is a call, a return or a trap
  logic [Lanes-1:0]          joins;    // it belongs to the group
  logic [Lanes*Width-1:0]    oldest;
  logic [Lanes*WordBits-1:0] out_words;

  hl_lane_queue #(.Width(WordBits), .Depth(Depth), .InLanes(Lanes), .OutLanes(Lanes)) u_words (
    .clk_i, .rst_ni, .in_valid_i(valid_i), .in_data_i(in_words), .dropped_o(lost_o),
    .out_valid_o(waiting), .out_ready_i(joins), .out_data_o(out_words), .empty_o
  );

  for (genvar i = 0; i < Lanes; i++) begin : g_out
    localparam logic [Lanes-1:0] Older = ~({Lanes{1'b1}} << i);

    assign {oldest[i*Width+:Width], flushes[i]} = out_words[i*WordBits+:WordBits];
    assign stacks[i] = oldest[i*Width+hl_pkg::Suspends] || oldest[i*Width+hl_pkg::Resumes];
    assign joins[i]  = waiting[i] && ((stacks | flushes >> 1) & Older) == '0;
  end

  always_comb begin
    next_last_o = oldest[(Lanes-1)*Width+:Width];
    for (int i = Lanes - 2; i >= 0; i--) if (stacks[i]) next_last_o = oldest[i*Width+:Width];
  end

  assign next_valid_o = waiting[0];
  assign next_flush_o = waiting[0] && flushes[0];

  logic [Lanes-1:0] filled;  // by lane of the group: it has a branch

  assign filled = {joins[Lanes-1] || (joins & stacks) != '0, (Lanes - 1)'({joins & ~stacks})};

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Lanes; i++) begin
      group_o[i*Width+:Width] <= (i == Lanes - 1 ? next_last_o : oldest[i*Width+:Width]) &
                                 ~(filled[i] && rst_ni ? '0 : Blanked);
    end
  end

`ifdef FORMAL
  // hl_lane_queue proves that words keep their order. What is left is that a group is all that
  // leaves, and that no hole goes unmarked.
  logic f_hole_q;  // since the last branch was stored, one was lost or the thread has changed
  logic f_hole;    // the same, with the losses that are reported now

  assign f_hole = f_hole_q || lost_o != '0 || flush_i;

  always @(posedge clk_i) begin
    f_hole_q <= rst_ni && f_hole && valid_i == '0;
    if (!$initstate) begin
      assert (f_hole_q == owed_q);
      for (int i = 0; i < Lanes; i++) begin
        if (valid_i[i] && (valid_i & ~({Lanes{1'b1}} << i)) == '0) begin
          assert (in_words[i*WordBits] == f_hole);
        end
        if (joins[i] && stacks[i]) assert (next_last_o == oldest[i*Width+:Width]);
        if (i < Lanes - 1) begin
          assert (!group_o[i*Width+hl_pkg::Suspends] && !group_o[i*Width+hl_pkg::Resumes]);
        end
      end
      for (int i = 1; i < Lanes; i++) begin
        if (joins[i]) assert (joins[i-1] && !stacks[i-1] && !flushes[i]);
      end
      never_stuck: assert (joins[0] == waiting[0]);
      each_has_a_lane: assert ($countones(filled) == $countones(joins));
      cover (next_flush_o && stacks[0] && waiting[1]);
    end
  end
`endif
endmodule
