// One way of the table: its tags and counts in RAM, and its share of hl_table's pipeline. A set is
// read in one cycle, compared in the next and updated in the third. There is no handshake: hl_table
// says in each cycle what each stage holds.
//
// Choosing the victim takes most of the update cycle. So every way works out its new count as if it
// were the one chosen, and only the write enable waits for the choice.
module hl_way #(
  parameter  int Sets        = 64,
  parameter  int TagBits     = 35,
  parameter  int ClearedTag  = 0,  // the tag of a free entry
  parameter  int CounterBits = 16,
  parameter  int StepBits    = 1,
  parameter  int Policy      = 0,
  parameter  bit Serial      = 0,  // one path at a time, so nothing need be forwarded
  parameter  bit Drains      = 0,  // a counter that would overflow starts afresh; see hl_drain
  localparam int SetBits     = Sets > 1 ? $clog2(Sets) : 1
) (
`ifdef FORMAL
  input  logic                        f_settled_i,  // reset and clearing are over
  output logic [Sets*TagBits-1:0]     f_tags_o,     // every tag
  output logic [Sets*CounterBits-1:0] f_counts_o,   // every count
`endif
  input  logic                   clk_i,
  // Look-up stage
  input  logic [SetBits-1:0]     read_set_i,
  // Match stage
  output logic [CounterBits-1:0] stored_count_o,  // of the entry of the set read a cycle ago
  output logic [TagBits-1:0]     stored_tag_o,    // its tag, as the RAM itself has it
  output logic [1:0]             replaced_o,      // bit i: it is write_tag_i of i + 1 cycles ago
  input  logic [TagBits-1:0]     match_tag_i,     // the tag of the path in this stage
  input  logic                   same_set_i,      // it has the set of the path in the update stage
  input  logic [2:0]             same_tag_i,      // bit i: it has write_tag_i of i cycles ago
  // Update stage
  output logic                   hit_o,        // the entry holds this path
  output logic [CounterBits-1:0] count_o,      // the entry's count before the update
  input  logic                   adds_i,       // a path is being tried, and its step is not 0
  input  logic                   missed_i,     // no way holds the path
  input  logic                   least_i,      // this way is the victim: it has the least count
  output logic                   full_o,       // the step does not fit in the counter
  input  logic                   all_full_i,   // that is so in every way
  input  logic [StepBits-1:0]    step_i,       // the path's weight at the current scale
  input  logic [CounterBits-1:0] random_i,     // for hl_policy
  input  logic [SetBits-1:0]     write_set_i,  // the path's set, or the sweep's
  input  logic [TagBits-1:0]     write_tag_i,  // the path's tag; 0 while clearing
  output logic [CounterBits-1:0] base_o,       // what the step is added to: count_o, or 0
  output logic [CounterBits-1:0] sum_o,        // the new count, or a sweep's
  output logic                   writes_o,     // this way takes the update
  output logic                   overflows_o,  // it would, but is full
  // Update stage, if it drains
  output logic [TagBits-1:0]     tag_o,           // stored_tag_o, a cycle later
  output logic [2:0]             tag_replaced_o,  // bit i: it is write_tag_i of i + 1 cycles ago
  input  logic [CounterBits-1:0] first_i,         // the count of an entry that starts afresh
  output logic                   leaves_o,        // this one does: its count goes out as a record
  // Forgetting
  input  logic                   forget_i,  // with no path in any stage: zero write_set_i's count
  // Sweeps, which write back what the match stage holds
  input  logic                   sweep_write_i,  // write the set back, halved or cleared
  input  logic                   clearing_i      // the sweep clears; if low, it halves
);
  localparam int SumBits = (CounterBits > StepBits ? CounterBits : StepBits) + 1;

  logic                   admits;    // the policy would let the path replace this entry
  logic                   inherits;  // a new path would start from this entry's count
  logic                   eligible;  // the path missed, and replaces this entry if it is the victim
  logic                   forwards;  // this cycle's update is to the set in the match stage
  logic                   carries;   // base + step does not fit in the counter
  logic                   restarts;  // it drains, and an update would start the entry afresh
  logic [CounterBits-1:0] base;
  logic                   halves;    // a sweep writes the count back, halved
  logic [SumBits-1:0]     addend;
  logic [SumBits-1:0]     sum;       // base + step, with its carry

  hl_policy #(.Policy(Policy), .CounterBits(CounterBits), .StepBits(StepBits)) u_policy (
    .count_i(count_o), .step_i, .random_i, .admits_o(admits), .inherits_o(inherits)
  );

  // A sweep does not use the sum. Adding `halves` to every bit makes it one of the adder's own
  // inputs, so that a LUT4 has room for both a bit of the sum and the choice of the halved count.
  assign halves   = !Drains && sweep_write_i;
  assign addend   = StepBits == 1 ? {SumBits{halves}} | SumBits'(1) : SumBits'(step_i);
  assign base     = hit_o || inherits || Drains ? count_o : '0;  // if it drains, a miss restarts
  assign sum      = SumBits'(base) + addend;
  assign carries  = StepBits == 1 ? &base : sum[SumBits-1:CounterBits] != '0;
  assign restarts = Drains && (!hit_o || carries);
  assign base_o   = restarts ? '0 : base;
  assign sum_o    = halves ? stored_count_o >> 1 : restarts ? first_i : sum[CounterBits-1:0];
  assign full_o   = !Drains && carries;
  assign eligible = missed_i && admits;
  assign writes_o = adds_i && !full_o && (hit_o || (eligible && least_i));
  assign leaves_o = writes_o && restarts && count_o != '0;

  // A step of 1 overflows the least count only if it would overflow all, which is known sooner.
  assign overflows_o = adds_i && full_o &&
                       (hit_o || (eligible && (StepBits == 1 ? all_full_i : least_i)));

  // Tags are wide, so the result of comparing them is forwarded, and not the tags themselves.
  logic [TagBits-1:0]     unused_tag;
  logic [CounterBits+1:0] unused_count;

  hl_forwarding_ram #(.Width(TagBits), .Depth(Sets), .Forwards(!Serial)) u_tags (
`ifdef FORMAL
    .f_words_o(f_tags_o),
`endif
    .clk_i, .write_i(writes_o || (sweep_write_i && clearing_i)), .write_addr_i(write_set_i),
    .write_data_i(write_tag_i | (clearing_i ? TagBits'(ClearedTag) : '0)),
    .read_addr_i(read_set_i), .read_data_o(unused_tag), .stored_o(stored_tag_o), .replaced_o
  );

  hl_forwarding_ram #(.Width(CounterBits), .Depth(Sets), .Forwards(!Serial)) u_counts (
`ifdef FORMAL
    .f_words_o(f_counts_o),
`endif
    .clk_i, .write_i(writes_o || sweep_write_i || forget_i), .write_addr_i(write_set_i),
    .write_data_i(clearing_i || forget_i ? '0 : sum_o),
    .read_addr_i(read_set_i), .read_data_o(stored_count_o),
    .stored_o(unused_count[2+:CounterBits]), .replaced_o(unused_count[1:0])
  );

  logic same_stored;  // the RAM's tag is the match stage's

  hl_equal #(.Width(TagBits)) u_equal (.a_i(stored_tag_o), .b_i(match_tag_i), .equal_o(same_stored));

  // The RAMs forward what paths further ahead wrote. The path just ahead is writing only now, so
  // its result is forwarded here. least_i settles last: these nets are kept, so that synthesis
  // leaves it just two LUTs to go through.
  (* keep *) logic forwards_hit;       // that update is a hit in this way
  (* keep *) logic forwards_if_least;  // it replaces this entry if least_i is high
  (* keep *) logic forwards_miss;      // it does replace it
  (* keep *) logic matched;            // the stored tag is the match stage's

  assign forwards_hit      = !Serial && same_set_i && adds_i && !full_o && hit_o;
  assign forwards_if_least = !Serial && same_set_i && adds_i && !full_o && eligible;
  assign forwards_miss     = forwards_if_least && least_i;
  assign forwards          = forwards_hit || forwards_miss;
  assign matched           = replaced_o != '0 ? (replaced_o & same_tag_i[2:1]) != '0 : same_stored;

  always_ff @(posedge clk_i) begin
    hit_o          <= forwards ? same_tag_i[0] : matched;
    count_o        <= forwards ? sum_o : stored_count_o;
    tag_o          <= stored_tag_o;
    tag_replaced_o <= forwards ? 3'b001 : {replaced_o, 1'b0};
  end

`ifdef FORMAL
  logic [3*TagBits-1:0] f_recent_q;  // write_tag_i of 1, 2 and 3 cycles ago
  always @(posedge clk_i) f_recent_q <= {f_recent_q[0+:2*TagBits], write_tag_i};

  // No counter wraps: one falls only by halving, when a newcomer starts again under lfu, when it
  // leaves as a record, or when it is forgotten.
  for (genvar set = 0; set < Sets; set++) begin : g_proof
    logic [CounterBits-1:0] f_count;  // this set's count
    logic                   f_here;   // the update or the sweep is at this set

    assign f_count = f_counts_o[set*CounterBits+:CounterBits];
    assign f_here  = write_set_i == SetBits'(set);

    always @(posedge clk_i) begin
      if (f_settled_i && f_here && adds_i) begin
        assert (count_o == f_count);
        assert (hit_o == (f_tags_o[set*TagBits+:TagBits] == write_tag_i));
        assert (f_tags_o[set*TagBits+:TagBits] ==
                (tag_replaced_o[0] ? f_recent_q[0+:TagBits] :
                 tag_replaced_o[1] ? f_recent_q[TagBits+:TagBits] :
                 tag_replaced_o[2] ? f_recent_q[2*TagBits+:TagBits] : tag_o));
      end
      if (f_settled_i && $past(f_settled_i)) begin
        if ($past(f_here && sweep_write_i)) assert (f_count == $past(f_count) >> 1);
        else if ($past(f_here && forget_i)) assert (f_count == '0);
        else if ($past(!f_here || !writes_o)) assert ($stable(f_count));
        else if ($past((hit_o || inherits) && !leaves_o)) assert (f_count >= $past(f_count));
      end
    end
  end

  always @(posedge clk_i) if (f_settled_i) cover (forwards || (Serial && writes_o));
`endif
endmodule
