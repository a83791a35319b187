// One way of the table: its tags and counts in RAM, and its share of the pipeline in hl_table.
//
// Each way works out what it would become if chosen while the choice is still being made, so that
// only a write enable waits for the choice.
module hl_way #(
  parameter  int Sets        = 64,
  parameter  int TagBits     = 35,
  parameter  int ClearedTag  = 0,
  parameter  int CounterBits = 16,
  parameter  int StepBits    = 1,
  parameter  int Policy      = 0,
  parameter  bit Spaced      = 0,  // no read meets a write, so nothing need be forwarded
  localparam int SetBits     = Sets > 1 ? $clog2(Sets) : 1
) (
`ifdef FORMAL
  input  logic                        f_settled_i,  // reset and cleared
  output logic [Sets*TagBits-1:0]     f_tags_o,
  output logic [Sets*CounterBits-1:0] f_counts_o,
`endif
  input  logic                   clk_i,
  // Look-up stage
  input  logic [SetBits-1:0]     read_set_i,
  // Match stage
  output logic [TagBits-1:0]     stored_tag_o,
  output logic [CounterBits-1:0] stored_count_o,
  input  logic [TagBits-1:0]     match_tag_i,
  input  logic                   same_set_i,  // as the path in the update stage
  input  logic                   same_tag_i,
  // Update stage
  output logic                   hit_o,
  output logic [CounterBits-1:0] count_o,
  input  logic                   adds_i,      // a path is being tried, and its step is not 0
  input  logic                   missed_i,    // in every way
  input  logic                   least_i,     // this way has the least count
  output logic                   full_o,      // the step does not fit
  input  logic                   all_full_i,
  input  logic [StepBits-1:0]    step_i,
  input  logic [CounterBits-1:0] random_i,
  input  logic [SetBits-1:0]     write_set_i,
  input  logic [TagBits-1:0]     write_tag_i,  // 0 while clearing
  output logic [CounterBits-1:0] base_o,       // what the step is added to
  output logic [CounterBits-1:0] sum_o,
  output logic                   writes_o,
  output logic                   overflows_o,
  // Sweeps, which write back what the match stage holds
  input  logic                   sweep_write_i,
  input  logic                   clearing_i   // rather than halving
);
  localparam int SumBits = (CounterBits > StepBits ? CounterBits : StepBits) + 1;

  logic admits, inherits, bids, forwards;
  logic [CounterBits-1:0] swept;
  logic [SumBits-1:0] sum;

  hl_policy #(.Policy(Policy), .CounterBits(CounterBits), .StepBits(StepBits)) u_policy (
    .count_i(count_o), .step_i, .random_i, .admits_o(admits), .inherits_o(inherits)
  );

  assign base_o   = hit_o || inherits ? count_o : '0;
  assign sum      = SumBits'(base_o) + (StepBits == 1 ? SumBits'(1) : SumBits'(step_i));
  assign sum_o    = sum[CounterBits-1:0];
  assign full_o   = StepBits == 1 ? &base_o : sum[SumBits-1:CounterBits] != '0;
  assign bids     = missed_i && admits;
  assign writes_o = adds_i && !full_o && (hit_o || (bids && least_i));
  assign swept    = clearing_i ? '0 : stored_count_o >> 1;

  // A step of 1 overflows the least count only if it would overflow all, which is known sooner.
  assign overflows_o = adds_i && full_o && (hit_o || (bids && (StepBits == 1 ? all_full_i : least_i)));

  hl_forwarding_ram #(.Width(TagBits), .Depth(Sets), .Forwards(!Spaced)) u_tags (
`ifdef FORMAL
    .f_words_o(f_tags_o),
`endif
    .clk_i, .write_i(writes_o || (sweep_write_i && clearing_i)), .write_addr_i(write_set_i),
    .write_data_i(write_tag_i | (clearing_i ? TagBits'(ClearedTag) : '0)),
    .read_addr_i(read_set_i), .read_data_o(stored_tag_o)
  );

  hl_forwarding_ram #(.Width(CounterBits), .Depth(Sets), .Forwards(!Spaced)) u_counts (
`ifdef FORMAL
    .f_words_o(f_counts_o),
`endif
    .clk_i, .write_i(writes_o || sweep_write_i), .write_addr_i(write_set_i),
    .write_data_i(sweep_write_i ? swept : sum_o),
    .read_addr_i(read_set_i), .read_data_o(stored_count_o)
  );

  // The RAMs forward what paths further ahead wrote. The path just ahead is writing only now.
  // least_i comes last: these nets are kept so that synthesis leaves it just two LUTs to go through.
  (* keep *) logic forwards_hit, forwards_if_least, forwards_miss, matched;

  assign forwards_hit      = !Spaced && same_set_i && adds_i && !full_o && hit_o;
  assign forwards_if_least = !Spaced && same_set_i && adds_i && !full_o && bids;
  assign forwards_miss     = forwards_if_least && least_i;
  assign forwards          = forwards_hit || forwards_miss;
  assign matched           = stored_tag_o == match_tag_i;

  always_ff @(posedge clk_i) begin
    hit_o   <= forwards ? same_tag_i : matched;
    count_o <= forwards ? sum_o : stored_count_o;
  end

`ifdef FORMAL
  // No counter wraps: one falls only by halving, or when a newcomer starts again under lfu.
  for (genvar set = 0; set < Sets; set++) begin : g_proof
    logic [CounterBits-1:0] f_count;
    logic f_here;

    assign f_count = f_counts_o[set*CounterBits+:CounterBits];
    assign f_here  = write_set_i == SetBits'(set);

    always @(posedge clk_i) begin
      if (f_settled_i && f_here && adds_i) begin
        assert (count_o == f_count);
        assert (hit_o == (f_tags_o[set*TagBits+:TagBits] == write_tag_i));
      end
      if (f_settled_i && $past(f_settled_i)) begin
        if ($past(f_here && sweep_write_i)) assert (f_count == $past(f_count) >> 1);
        else if ($past(hit_o || inherits)) assert (f_count >= $past(f_count));
      end
    end
  end

  always @(posedge clk_i) if (f_settled_i) cover (forwards || (Spaced && writes_o));
`endif
endmodule
