// The set-associative table that counts paths. Takes a path in every cycle, whatever its set or
// entry, except while it halves its counters or serves a read. A path is counted 3 cycles later.
//
//   path --> look up --> match --> update --> done
//               ^                              |
//               +----------- replay -----------+
//
// An overflow is known too late in its cycle to stop the pipeline. So the path that caused it moves
// on to `done` uncounted, all three stages freeze while the counters halve, and then their paths
// go round once more, in order. Nothing is undone, since nothing was written.
module hl_table #(
  parameter  int          Sets          = 64,
  parameter  int          Ways          = 4,
  parameter  int          Policy        = 0,
  parameter  int          AddressBits   = 24,
  parameter  int          SignatureBits = 16,
  parameter  int          CounterBits   = 16,
  parameter  int          StepBits      = 1,  // 1 if every weight is 1
  parameter  int          UpdateCycles  = 1,
  parameter  logic [31:0] Seed          = 1,
  localparam int          SetBits       = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits       = Ways > 1 ? $clog2(Ways) : 1,
  localparam int          KeyBits       = 1 + SignatureBits + AddressBits
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   path_valid_i,
  output logic                   path_ready_o,
  input  logic [KeyBits-1:0]     path_key_i,
  input  logic [StepBits-1:0]    path_weight_i,
  input  logic                   read_valid_i,  // goes before a path
  output logic                   read_ready_o,
  input  logic [SetBits-1:0]     read_set_i,
  input  logic [WayBits-1:0]     read_way_i,
  output logic                   entry_valid_o,
  output logic [KeyBits-1:0]     entry_key_o,
  output logic [CounterBits-1:0] entry_count_o,
  output logic [4:0]             scale_o,
  input  logic [5:0]             threshold_i,
  output logic                   hot_o,
  output logic                   clearing_o,
  output logic                   idle_o
);
  localparam int IndexBits = $clog2(Sets);
  localparam int TagBits = KeyBits - IndexBits;

  // ---- Control
  logic taken, halve, running, rested, stale, sweeping, clearing, sweep_write, halved;
  logic [SetBits-1:0] sweep_read_set, sweep_write_set;

  hl_sequencer #(.Sets(Sets), .UpdateCycles(UpdateCycles)) u_sequencer (
    .clk_i, .rst_ni, .taken_i(taken), .halve_i(halve), .running_o(running), .rested_o(rested),
    .stale_o(stale), .sweeping_o(sweeping), .clearing_o(clearing),
    .sweep_read_set_o(sweep_read_set), .sweep_write_o(sweep_write),
    .sweep_write_set_o(sweep_write_set), .halved_o(halved)
  );

  assign clearing_o   = clearing;
  assign read_ready_o = running;
  assign path_ready_o = running && rested && !read_valid_i;
  assign taken        = path_valid_i && path_ready_o;

  // ---- The ring of paths
  logic [KeyBits-1:0] placed;
  logic [SetBits-1:0] path_set, look_up_set;

  hl_placement #(
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .IndexBits(IndexBits)
  ) u_placement (.key_i(path_key_i), .key_o(placed));

  assign path_set = Sets > 1 ? placed[SetBits-1:0] : '0;

  logic                match_valid_q, update_valid_q, done_valid_q;
  logic [SetBits-1:0]  match_set_q, update_set_q, done_set_q;
  logic [TagBits-1:0]  match_tag_q, update_tag_q, done_tag_q;
  logic [StepBits-1:0] match_weight_q, update_weight_q, done_weight_q;

  always_ff @(posedge clk_i) begin
    if (!sweeping) begin
      match_valid_q  <= running ? taken : done_valid_q;
      match_set_q    <= running ? path_set : done_set_q;
      match_tag_q    <= running ? placed[KeyBits-1:IndexBits] : done_tag_q;
      match_weight_q <= running ? path_weight_i : done_weight_q;
      {update_valid_q, done_valid_q}   <= {match_valid_q, update_valid_q};
      {update_set_q, done_set_q}       <= {match_set_q, update_set_q};
      {update_tag_q, done_tag_q}       <= {match_tag_q, update_tag_q};
      {update_weight_q, done_weight_q} <= {match_weight_q, update_weight_q};
    end
    if (!rst_ni) {match_valid_q, update_valid_q, done_valid_q} <= '0;
  end

  assign look_up_set = path_ready_o ? path_set :
                       running ? read_set_i : sweeping ? sweep_read_set : done_set_q;
  assign idle_o      = running && rested && !match_valid_q && !update_valid_q;

  // ---- Match and update
  logic tried, at_limit;
  logic [StepBits-1:0] step;
  logic [CounterBits-1:0] random;

  assign tried = update_valid_q && !stale;

  hl_scaler #(.StepBits(StepBits), .RandomBits(CounterBits), .Seed(Seed)) u_scaler (
    .clk_i, .rst_ni, .weight_i(StepBits == 1 ? StepBits'(1) : match_weight_q), .step_o(step),
    .random_o(random), .tried_i(tried), .halved_i(halved), .scale_o, .at_limit_o(at_limit)
  );

  logic [Ways-1:0] hits, victims, overflows, writes;
  logic [Ways*TagBits-1:0] stored_tags;
  logic [Ways*CounterBits-1:0] stored_counts, counts, sums;

  hl_victim #(.Ways(Ways), .CounterBits(CounterBits)) u_victim (
    .counts_i(counts), .victim_o(victims)
  );

  // No path has the tag 0, because a signature that is not folded holds its leading 1. So a
  // cleared entry never hits, and entries need no valid bit.
  for (genvar way = 0; way < Ways; way++) begin : g_way
    hl_way #(
      .Sets(Sets), .TagBits(TagBits), .CounterBits(CounterBits), .StepBits(StepBits),
      .Policy(Policy)
    ) u_way (
      .clk_i,
      .read_set_i    (look_up_set),
      .stored_tag_o  (stored_tags[way*TagBits+:TagBits]),
      .stored_count_o(stored_counts[way*CounterBits+:CounterBits]),
      .match_tag_i   (match_tag_q),
      .same_set_i    (match_set_q == update_set_q),
      .same_tag_i    (match_tag_q == update_tag_q),
      .hit_o         (hits[way]),
      .count_o       (counts[way*CounterBits+:CounterBits]),
      .adds_i        (tried && step != '0),
      .victim_i      (victims[way] && hits == '0),
      .step_i        (step),
      .random_i      (random),
      .write_set_i   (sweeping ? sweep_write_set : update_set_q),
      .write_tag_i   (clearing ? '0 : update_tag_q),
      .writes_o      (writes[way]),
      .sum_o         (sums[way*CounterBits+:CounterBits]),
      .overflows_o   (overflows[way]),
      .sweep_write_i (sweep_write),
      .clearing_i    (clearing)
    );
  end

  // At the largest scale, a step that would overflow is ignored.
  assign halve = overflows != '0 && !at_limit;

  // ---- The alarm
  logic updated_q;
  logic [CounterBits-1:0] old_count_q, new_count_q;

  always_ff @(posedge clk_i) begin
    updated_q <= rst_ni && writes != '0;
    for (int way = 0; way < Ways; way++) begin
      if (writes[way]) old_count_q <= counts[way*CounterBits+:CounterBits];
      if (writes[way]) new_count_q <= sums[way*CounterBits+:CounterBits];
    end
  end

  hl_alarm #(.CounterBits(CounterBits)) u_alarm (
    .clk_i, .threshold_i, .scale_i(scale_o), .updated_i(updated_q), .old_count_i(old_count_q),
    .new_count_i(new_count_q), .hot_o
  );

  // ---- Read-out
  hl_read_port #(
    .Ways(Ways), .IndexBits(IndexBits), .AddressBits(AddressBits),
    .SignatureBits(SignatureBits), .CounterBits(CounterBits)
  ) u_read_port (
    .clk_i, .request_i(read_valid_i && running), .set_i(read_set_i), .way_i(read_way_i),
    .tags_i(stored_tags), .counts_i(stored_counts),
    .valid_o(entry_valid_o), .key_o(entry_key_o), .count_o(entry_count_o)
  );
endmodule
