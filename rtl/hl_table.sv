// The set-associative table that counts paths. Takes a path every UpdateCycles, whatever its set
// or entry, except while it halves its counters or serves a read. A path is counted 3 cycles later.
//
//   path --> look up --> match --> update --> done
//               ^                              |
//               +----------- replay -----------+
//
// An overflow is known too late in its cycle to stop the pipeline. So the path that caused it moves
// on to `done` uncounted, all three stages freeze while the counters halve, and then their paths
// go round once more, in order. Nothing is undone, since nothing was written.
module hl_table #(
  parameter  int          Sets         = 64,
  parameter  int          Ways         = 4,
  parameter  int          Policy       = 0,
  parameter  int          Hash         = 0,
  parameter  int          KeyBits      = 41,
  parameter  int          HeadBits     = 24,  // a short key is all head
  parameter  int          CounterBits  = 16,
  parameter  int          StepBits     = 1,   // 1 if every weight is 1
  parameter  int          UnitBits     = 0,   // a weight of 1 stands for 2^UnitBits
  parameter  int          Ageing       = 0,
  parameter  int          UpdateCycles = 1,
  parameter  logic [31:0] Seed         = 1,
  localparam int          SetBits      = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits      = Ways > 1 ? $clog2(Ways) : 1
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
  localparam bit Spaced = UpdateCycles >= 3;  // each path leaves before the next enters

  // ---- Control
  logic taken, halve, running, rested, matching, stale, sweeping, sweep_write, halved;
  logic match_valid_q, update_valid_q, done_valid_q, match_due, ages, aged;
  logic [SetBits-1:0] sweep_read_set, sweep_write_set;

  hl_sequencer #(.Sets(Sets), .UpdateCycles(UpdateCycles)) u_sequencer (
    .clk_i, .rst_ni, .taken_i(taken), .halve_i(halve), .running_o(running), .rested_o(rested),
    .matching_o(matching), .stale_o(stale), .sweeping_o(sweeping), .clearing_o,
    .sweep_read_set_o(sweep_read_set), .sweep_write_o(sweep_write),
    .sweep_write_set_o(sweep_write_set), .halved_o(halved)
  );

  if (Ageing > 0) begin : g_ageing
    hl_ageing #(.Period(Ageing)) u_ageing (
      .clk_i, .rst_ni, .taken_i(taken), .running_i(running), .sweeping_i(sweeping),
      .stale_i(stale), .match_due_o(match_due), .ages_o(ages), .aged_o(aged)
    );
  end else begin : g_ageless
    assign {match_due, ages, aged} = '0;
  end

  assign read_ready_o = running && !(Spaced && update_valid_q);
  assign path_ready_o = running && rested && !read_valid_i;
  assign taken        = path_valid_i && path_ready_o;
  assign idle_o       = running && rested && !match_valid_q && !update_valid_q;

  // ---- The ring of paths. Each way has the rest of it: the path's set in that way.
  logic [TagBits-1:0] match_tag, update_tag, unused_done_tag;
  logic [StepBits-1:0] match_weight;
  logic [2*StepBits-1:0] unused_weights;

  always_ff @(posedge clk_i) begin
    if (!sweeping) begin
      match_valid_q <= running ? taken : done_valid_q;
      {update_valid_q, done_valid_q} <= {match_valid_q, update_valid_q};
    end
    if (!rst_ni) {match_valid_q, update_valid_q, done_valid_q} <= '0;
  end

  hl_ring #(.Width(TagBits), .Spaced(Spaced)) u_tags (
    .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(clearing_o),
    .data_i(path_key_i[KeyBits-1:IndexBits]),
    .match_o(match_tag), .update_o(update_tag), .done_o(unused_done_tag)
  );

  hl_ring #(.Width(StepBits), .Spaced(Spaced)) u_weights (
    .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(1'b0),
    .data_i(path_weight_i), .match_o(match_weight), .update_o(unused_weights[0+:StepBits]),
    .done_o(unused_weights[StepBits+:StepBits])
  );

  // ---- Match and update. Ageing does not restart the scaler, so no try may run ahead of it.
  logic tried, at_limit;
  logic [StepBits-1:0] step;
  logic [CounterBits-1:0] random;

  assign tried = update_valid_q && !stale && !ages;

  hl_scaler #(.StepBits(StepBits), .RandomBits(CounterBits), .Seed(Seed)) u_scaler (
    .clk_i, .rst_ni, .try_i(match_valid_q && matching && !match_due && !ages),
    .weight_i(match_weight), .step_o(step), .random_o(random), .rise_i(halved && !aged),
    .scale_o, .at_limit_o(at_limit)
  );

  logic [Ways-1:0] hits, least, full, writes, overflows;
  logic [Ways*TagBits-1:0] stored_tags;
  logic [Ways*CounterBits-1:0] stored_counts, counts, bases, sums;

  hl_victim #(.Ways(Ways), .CounterBits(CounterBits)) u_victim (
    .counts_i(counts), .victim_o(least)
  );

`ifdef FORMAL
  logic f_settled;
  logic [Ways*3*SetBits-1:0] f_sets;
  logic [Ways*Sets*TagBits-1:0] f_tags;
  logic [Ways*Sets*CounterBits-1:0] f_counts;
`endif

  // Entries need no valid bit. No whole key has the tag 0, because a signature that is not folded
  // holds its leading 1. A short key can have any tag, so there each way clears to its own number.
  for (genvar way = 0; way < Ways; way++) begin : g_way
    logic [SetBits-1:0] path_set, match_set, update_set, done_set, other_set;

    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (.key_i(path_key_i), .set_o(path_set));

    hl_ring #(.Width(SetBits), .Spaced(Spaced)) u_sets (
      .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(1'b0),
      .data_i(path_set), .match_o(match_set), .update_o(update_set), .done_o(done_set)
    );

`ifdef FORMAL
    assign f_sets[way*3*SetBits+:3*SetBits] = {done_set, update_set, match_set};
`endif
    assign other_set = running ? read_set_i : sweeping ? sweep_read_set : done_set;

    hl_way #(
      .Sets(Sets), .TagBits(TagBits), .ClearedTag(KeyBits == HeadBits ? way : 0),
      .CounterBits(CounterBits), .StepBits(StepBits), .Policy(Policy), .Spaced(Spaced)
    ) u_way (
`ifdef FORMAL
      .f_settled_i(f_settled), .f_tags_o(f_tags[way*Sets*TagBits+:Sets*TagBits]),
      .f_counts_o(f_counts[way*Sets*CounterBits+:Sets*CounterBits]),
`endif
      .clk_i,
      .read_set_i    (running && !read_valid_i ? path_set : other_set),
      .stored_tag_o  (stored_tags[way*TagBits+:TagBits]),
      .stored_count_o(stored_counts[way*CounterBits+:CounterBits]),
      .match_tag_i   (match_tag),
      .same_set_i    (match_set == update_set),
      .same_tag_i    (match_tag == update_tag),
      .hit_o         (hits[way]),
      .count_o       (counts[way*CounterBits+:CounterBits]),
      .adds_i        (tried && step != '0),
      .missed_i      (hits == '0),
      .least_i       (least[way]),
      .full_o        (full[way]),
      .all_full_i    (&full),
      .step_i        (step),
      .random_i      (random),
      .write_set_i   (sweeping ? sweep_write_set : update_set),
      .write_tag_i   (update_tag),
      .base_o        (bases[way*CounterBits+:CounterBits]),
      .sum_o         (sums[way*CounterBits+:CounterBits]),
      .writes_o      (writes[way]),
      .overflows_o   (overflows[way]),
      .sweep_write_i (sweep_write),
      .clearing_i    (clearing_o)
    );
  end

  // At the largest scale, a step that would overflow is ignored.
  assign halve = ages || (overflows != '0 && !at_limit);

  hl_alarm #(
    .Ways(Ways), .CounterBits(CounterBits), .StepBits(StepBits), .UnitBits(UnitBits)
  ) u_alarm (
    .clk_i, .rst_ni, .threshold_i, .scale_i(scale_o), .writes_i(writes), .bases_i(bases),
    .sums_i(sums), .hot_o
  );

  hl_read_port #(
    .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits),
    .CounterBits(CounterBits)
  ) u_read_port (
    .clk_i, .request_i(read_valid_i && read_ready_o), .set_i(read_set_i), .way_i(read_way_i),
    .tags_i(stored_tags), .counts_i(stored_counts),
    .valid_o(entry_valid_o), .key_o(entry_key_o), .count_o(entry_count_o)
  );

`ifdef FORMAL
  assign f_settled = !$initstate && !clearing_o;

  always @(posedge clk_i) begin
    if ($initstate) assume (!rst_ni);
    if (KeyBits != HeadBits) assume (path_key_i[KeyBits-1:HeadBits] != '0);  // hl_former proves it
  end

  // ---- No key is in two ways. The solver picks the key.
  (* anyconst *) logic [KeyBits-1:0] f_key;
  logic [Ways-1:0] f_holds;
  logic [3*Ways-1:0] f_meets;  // by stage: the path there has this key's tag, and its set in a way
  logic [3*TagBits-1:0] f_ring;
  logic [TagBits-1:0] f_tag;
  logic f_real;  // it is not what a cleared entry holds in place of a whole key

  assign f_ring = {unused_done_tag, update_tag, match_tag};
  assign f_tag  = f_key[KeyBits-1:IndexBits];
  assign f_real = KeyBits == HeadBits || f_tag != '0;

  for (genvar way = 0; way < Ways; way++) begin : g_proof
    logic [SetBits-1:0] f_set;
    logic [Sets*TagBits-1:0] f_column;

    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (.key_i(f_key), .set_o(f_set));

    assign f_column     = f_tags[way*Sets*TagBits+:Sets*TagBits];
    assign f_holds[way] = f_column[f_set*TagBits+:TagBits] == f_tag;

    for (genvar stage = 0; stage < 3; stage++) begin : g_stage
      assign f_meets[stage*Ways+way] = f_ring[stage*TagBits+:TagBits] == f_tag &&
                                       f_sets[(way*3+stage)*SetBits+:SetBits] == f_set;
    end
  end

  always @(posedge clk_i) begin
    for (int stage = 0; stage < 3; stage++) begin
      if (f_settled && 1'({done_valid_q, update_valid_q, match_valid_q} >> stage)) begin
        assert (f_meets[stage*Ways+:Ways] == '0 || (f_real && &f_meets[stage*Ways+:Ways]));
      end
    end
    if (f_settled && f_real) no_key_twice: assert ((f_holds & (f_holds - 1'b1)) == '0);
    if (f_settled && f_real) cover ($past(f_settled && f_holds[0]) && f_holds == '0);
  end

  // ---- Every path that is taken finishes its last try once, whatever the halvings in between.
  logic [2:0] f_inside_q;
  logic f_finishes, f_adds;

  assign f_finishes = tried && !halve;
  assign f_adds     = f_finishes && step != '0;

  always @(posedge clk_i) begin
    f_inside_q <= rst_ni ? f_inside_q + 3'(taken) - 3'(f_finishes) : '0;
    if (!$initstate) begin
      none_lost: assert (f_inside_q == 3'(match_valid_q) + 3'(update_valid_q) +
                                       3'(done_valid_q && !running));
      if (idle_o) assert (f_inside_q == '0);
      if (Spaced) assert (f_inside_q <= 3'd1);
      if (Spaced && !matching) assert (!match_valid_q && !update_valid_q);
      if (match_due) assert (match_valid_q);
      if (clearing_o) assert (f_inside_q == '0);
      cover (f_inside_q == 3'(1 + 2 / UpdateCycles) && halved);
    end
  end

  // ---- That try adds its step to one counter, unless `admit` says no or the scale is at its limit.
  always @(posedge clk_i) begin
    if (f_settled && f_meets[Ways]) begin
      assert ((writes & (writes - 1'b1)) == '0);
      if (writes != '0) assert (f_adds);
      else if (f_adds) assert (at_limit || (Policy == hl_pkg::PolicyAdmit && hits == '0));
      cover (f_adds && writes != '0 && scale_o != '0);
    end
  end
`endif
endmodule
