// The set-associative table that counts paths.
//
// Paths and read requests are each taken in a cycle in which valid and ready are both high; a read
// goes first. A path can be taken every UpdateCycles, whatever its set or entry, except while the
// table clears itself or halves its counters. It is counted 3 cycles later. A read takes 2 cycles.
//
//   path --> look up --> match --> update --> done
//               ^                              |
//               +----------- replay -----------+
//
//   look up   each way reads the path's set from its RAMs
//   match     the tags are compared, and the weight is scaled to a step
//   update    the step is added to the way that hit, or else to the victim if the policy admits it
//   done      the path is kept for one more cycle, in case it must be replayed
//
// An overflow is known too late in its cycle to stop the pipeline. So the path that caused it moves
// on to `done` uncounted, all three stages freeze while a sweep halves the counters, and then their
// paths go round once more, in order. Nothing is undone, since nothing was written. Each pass of a
// path through the update stage is called a try. Here A overflows, with B and C behind it:
//
//             run   sweep ...   replay       run
//   match      B    C     C     C   A   B    C
//   update     A    B     B     B*  C*  A    B        * stale: read before the sweep, so not tried
//   done            A     A     A   B   C    A
//
// A table with a DrainPeriod never halves. What leaves its entries comes out as records, at most
// one for each path and 3 cycles after it was taken, with no handshake. hl_drain has the rules.
//
// A table with a HotDepth keeps a FIFO of the entries that become hot; see hl_hot_fifo. It can also
// forget an entry: it takes no new path until its stages are empty, and then zeroes that count.
module hl_table #(
  parameter  int          Sets         = 64,
  parameter  int          Ways         = 4,
  parameter  int          Policy       = 0,
  parameter  int          Hash         = 0,
  parameter  int          KeyBits      = 41,
  parameter  int          HeadBits     = 24,  // equals KeyBits if keys are short
  parameter  int          CounterBits  = 16,
  parameter  int          StepBits     = 1,   // 1 if every weight is 1
  parameter  int          UnitBits     = 0,   // a weight of 1 stands for 2^UnitBits
  parameter  int          Ageing       = 0,   // halve after this many paths; 0 for never
  parameter  int          UpdateCycles = 1,
  parameter  int          DrainPeriod  = 0,   // 0 if it does not drain
  parameter  int          HotDepth     = 0,   // 0 for no FIFO of hot entries
  parameter  logic [31:0] Seed         = 1,
  localparam int          SetBits      = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits      = Ways > 1 ? $clog2(Ways) : 1,
  localparam int          CountBits    = StepBits > CounterBits ? StepBits : CounterBits
) (
  input  logic                   clk_i,
  input  logic                   rst_ni,
  input  logic                   path_valid_i,
  output logic                   path_ready_o,
  input  logic [KeyBits-1:0]     path_key_i,
  input  logic [StepBits-1:0]    path_weight_i,  // what the path adds at scale 0
  input  logic                   read_valid_i,   // a request for one entry
  output logic                   read_ready_o,
  input  logic [SetBits-1:0]     read_set_i,
  input  logic [WayBits-1:0]     read_way_i,
  output logic                   entry_valid_o,  // high 2 cycles after each request
  output logic [KeyBits-1:0]     entry_key_o,
  output logic [CounterBits-1:0] entry_count_o,  // 0 if the entry is free
  output logic [4:0]             scale_o,        // how often an overflow has halved the counters
  input  logic [5:0]             threshold_i,    // log2 of the estimate that raises hot_o
  output logic                   hot_o,          // a pulse: an estimate has reached that
  output logic                   record_valid_o,
  output logic [KeyBits-1:0]     record_key_o,
  output logic [CountBits-1:0]   record_count_o,
  output logic                   hot_valid_o,    // the oldest entry that has become hot
  input  logic                   hot_ready_i,
  output logic [KeyBits-1:0]     hot_key_o,
  output logic [SetBits-1:0]     hot_set_o,
  output logic [WayBits-1:0]     hot_way_o,
  output logic                   hot_lost_o,     // a pulse for each that found the FIFO full
  input  logic                   forget_valid_i,  // a request to free read_set_i's read_way_i
  output logic                   forget_ready_o,
  output logic                   clearing_o,     // the table is being emptied after reset
  output logic                   idle_o          // every path taken has been dealt with
);
  localparam int IndexBits = $clog2(Sets);
  localparam int TagBits = KeyBits - IndexBits;
  localparam bit Serial = UpdateCycles >= 3;  // each path leaves before the next enters
  localparam bit Drains = DrainPeriod > 0;

  // ---- Control
  logic               taken;            // a path enters the table in this cycle
  logic               halve;            // start a sweep that halves every counter
  logic               running;          // the table is neither sweeping nor replaying
  logic               interval_over;    // UpdateCycles have passed since the last path entered
  logic               matching;         // the match stage's RAM data was read after the last sweep
  logic               stale;            // the update stage's was not: its path awaits the replay
  logic               sweeping;         // every set is being cleared or halved, one in each cycle
  logic               sweep_write;      // the sweep writes a set in this cycle
  logic               halved;           // this is the last cycle of a halving
  logic               match_valid_q;    // the match stage holds a path
  logic               update_valid_q;   // the update stage holds a path
  logic               done_valid_q;     // the done stage holds a path
  logic               match_due;        // the path in the match stage will start an ageing sweep
  logic               ages;             // the path in the update stage starts one now
  logic               aged;             // the sweep under way is for ageing, not for an overflow
  logic [SetBits-1:0] sweep_read_set;   // the set that the sweep reads in this cycle
  logic [SetBits-1:0] sweep_write_set;  // the set that it writes back

  hl_sequencer #(.Sets(Sets), .UpdateCycles(UpdateCycles)) u_sequencer (
    .clk_i, .rst_ni, .taken_i(taken), .halve_i(halve), .running_o(running),
    .interval_over_o(interval_over), .matching_o(matching), .stale_o(stale), .sweeping_o(sweeping),
    .clearing_o, .sweep_read_set_o(sweep_read_set), .sweep_write_o(sweep_write),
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

  logic must_forget;  // there is a request to forget
  logic forgets;      // it is carried out in this cycle

  assign must_forget    = HotDepth > 0 && forget_valid_i;
  assign forget_ready_o = running && !match_valid_q && !update_valid_q && !read_valid_i;
  assign forgets        = must_forget && forget_ready_o;

  assign read_ready_o = running && !(Serial && update_valid_q);
  assign path_ready_o = running && interval_over && !read_valid_i && !must_forget;
  assign taken        = path_valid_i && path_ready_o;
  assign idle_o       = running && interval_over && !match_valid_q && !update_valid_q;

  // ---- The pipeline's registers. A path's set differs by way, so g_way holds those.
  logic [TagBits-1:0]  match_tag;           // the tag of the path in the match stage
  logic [TagBits-1:0]  update_tag;          // of the path in the update stage; 0 while clearing
  logic [TagBits-1:0]  unused_done_tag;     // of the path in the done stage
  logic [StepBits-1:0] match_weight;        // the weight of the path in the match stage
  logic [StepBits-1:0] update_weight;       // in the update stage
  logic [StepBits-1:0] unused_done_weight;  // in the done stage

  always_ff @(posedge clk_i) begin
    if (!sweeping) begin
      match_valid_q <= running ? taken : done_valid_q;
      {update_valid_q, done_valid_q} <= {match_valid_q, update_valid_q};
    end
    if (!rst_ni) {match_valid_q, update_valid_q, done_valid_q} <= '0;
  end

  hl_ring #(.Width(TagBits), .Serial(Serial)) u_tags (
    .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(clearing_o),
    .data_i(path_key_i[KeyBits-1:IndexBits]),
    .match_o(match_tag), .update_o(update_tag), .done_o(unused_done_tag)
  );

  // The tags that the ways may have written since their RAMs were read. What clearing writes is not
  // among them, but the replay that follows it outlasts the RAMs' delay.
  logic [3*TagBits-1:0] recent_tags_q;  // update_tag of 1, 2 and 3 cycles ago
  logic [2:0]           same_tag;       // bit i: match_tag is update_tag of i cycles ago

  always_ff @(posedge clk_i) recent_tags_q <= {recent_tags_q[0+:2*TagBits], update_tag};

  if (Serial) begin : g_one_tag
    assign same_tag = '0;  // nothing is forwarded
  end else begin : g_recent_tags
    for (genvar i = 0; i < 3; i++) begin : g_age
      hl_equal #(.Width(TagBits)) u_equal (
        .a_i(match_tag), .b_i(TagBits'({recent_tags_q, update_tag} >> i * TagBits)),
        .equal_o(same_tag[i])
      );
    end
  end

  hl_ring #(.Width(StepBits), .Serial(Serial)) u_weights (
    .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(1'b0),
    .data_i(path_weight_i), .match_o(match_weight), .update_o(update_weight),
    .done_o(unused_done_weight)
  );

  // ---- Match and update. Ageing does not restart the scaler's random numbers, so a path must not
  // draw any until the ageing sweep ahead of it is over.
  logic                   tried;     // the update stage tries its path in this cycle
  logic                   at_limit;  // the scale is 31 and cannot rise
  logic [4:0]             scale;     // if it drains: log2(DrainPeriod), which only picks paths
  logic [StepBits-1:0]    scaled;    // that path's weight at the current scale
  logic [StepBits-1:0]    step;      // what it adds to its own entry
  logic [CounterBits-1:0] random;    // random bits for the policy's decision on it

  assign tried = update_valid_q && !stale && !ages;

  hl_scaler #(
    .StepBits(StepBits), .RandomBits(CounterBits), .FirstScale($clog2(DrainPeriod)), .Seed(Seed)
  ) u_scaler (
    .clk_i, .rst_ni, .try_i(match_valid_q && matching && !match_due && !ages),
    .weight_i(match_weight), .step_o(scaled), .random_o(random),
    .increment_i(halved && !aged && !Drains), .scale_o(scale), .at_limit_o(at_limit)
  );

  assign scale_o = Drains ? '0 : scale;

  // Each of these has a bit or a field for every way.
  logic [Ways-1:0]             hits;           // the way holds the update stage's path
  logic [Ways-1:0]             least;          // it is the victim, which a new path would replace
  logic [Ways-1:0]             full;           // the step would not fit in the way's counter
  logic [Ways-1:0]             writes;         // the way is updated in this cycle
  logic [Ways-1:0]             overflows;      // the way would be updated, but is full
  logic [Ways*TagBits-1:0]     stored_tags;    // what the RAMs give the match stage
  logic [Ways*2-1:0]           replaced;       // which of recent_tags_q has replaced that, if any
  logic [Ways*CounterBits-1:0] stored_counts;  // the match stage's counts
  logic [Ways*CounterBits-1:0] counts;         // the update stage's counts, after forwarding
  logic [Ways*CounterBits-1:0] bases;          // what the step is added to: the count, or 0
  logic [Ways*CounterBits-1:0] sums;           // base + step
  logic [Ways*SetBits-1:0]     update_sets;    // the update stage's sets
  logic [Ways*TagBits-1:0]     tags;           // and tags, as the RAMs gave them
  logic [Ways*3-1:0]           tags_replaced;  // `replaced`, for those
  logic [Ways-1:0]             leaves;         // the way's entry goes out as a record
  logic [CounterBits-1:0]      first;          // the count at which that entry starts afresh

  if (Drains) begin : g_drains
    logic fits;  // a counter can hold the path's weight

    hl_drain #(
      .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits),
      .CounterBits(CounterBits), .StepBits(StepBits), .Period(DrainPeriod)
    ) u_drain (
      .clk_i, .rst_ni, .tried_i(tried), .picked_i(scaled != '0),
      .weight_i(StepBits == 1 ? StepBits'(1) : update_weight), .tag_i(update_tag),
      .sets_i(update_sets), .hits_i(hits), .tags_i(tags), .recent_tags_i(recent_tags_q),
      .replaced_i(tags_replaced), .counts_i(counts), .fits_o(fits),
      .takes_o(least), .first_o(first), .leaves_i(leaves), .record_valid_o, .record_key_o,
      .record_count_o
    );

    assign step = StepBits == 1 ? StepBits'(1) : fits ? update_weight : '0;
  end else begin : g_halves
    logic unused;

    hl_victim #(.Ways(Ways), .CounterBits(CounterBits)) u_victim (
      .counts_i(counts), .victim_o(least)
    );

    assign step   = scaled;
    assign unused = ^{update_weight, update_sets, tags, tags_replaced, recent_tags_q, leaves};
    assign {first, record_valid_o, record_key_o, record_count_o} = '0;
  end

`ifdef FORMAL
  logic                             f_settled;  // reset and clearing are over
  logic [Ways*3*SetBits-1:0]        f_sets;     // for each way, the sets of the three stages
  logic [Ways*Sets*TagBits-1:0]     f_tags;     // every tag in the table
  logic [Ways*Sets*CounterBits-1:0] f_counts;   // every count
`endif

  // Entries need no valid bit. No whole key has the tag 0, because a signature that is not folded
  // holds its leading 1. A short key can have any tag, so there each way clears to its own number.
  for (genvar way = 0; way < Ways; way++) begin : g_way
    logic [SetBits-1:0] path_set;      // this way's set for the path at the input
    logic [SetBits-1:0] match_set;     // for the path in the match stage
    logic [SetBits-1:0] update_set;    // in the update stage
    logic [SetBits-1:0] done_set;      // in the done stage
    logic [SetBits-1:0] non_path_set;  // the set to read for a request, a sweep or a replay

    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (.key_i(path_key_i), .set_o(path_set));

    hl_ring #(.Width(SetBits), .Serial(Serial)) u_sets (
      .clk_i, .taken_i(taken), .running_i(running), .sweeping_i(sweeping), .zero_i(1'b0),
      .data_i(path_set), .match_o(match_set), .update_o(update_set), .done_o(done_set)
    );

`ifdef FORMAL
    assign f_sets[way*3*SetBits+:3*SetBits] = {done_set, update_set, match_set};
`endif
    assign update_sets[way*SetBits+:SetBits] = update_set;
    assign non_path_set = running ? read_set_i : sweeping ? sweep_read_set : done_set;

    hl_way #(
      .Sets(Sets), .TagBits(TagBits), .ClearedTag(KeyBits == HeadBits ? way : 0),
      .CounterBits(CounterBits), .StepBits(StepBits), .Serial(Serial), .Drains(Drains),
      .Policy(Drains ? hl_pkg::PolicyLfu : Policy)  // which admits all, at no inherited count
    ) u_way (
`ifdef FORMAL
      .f_settled_i(f_settled), .f_tags_o(f_tags[way*Sets*TagBits+:Sets*TagBits]),
      .f_counts_o(f_counts[way*Sets*CounterBits+:Sets*CounterBits]),
`endif
      .clk_i,
      .read_set_i    (running && !read_valid_i ? path_set : non_path_set),
      .stored_tag_o  (stored_tags[way*TagBits+:TagBits]),
      .stored_count_o(stored_counts[way*CounterBits+:CounterBits]),
      .replaced_o    (replaced[way*2+:2]),
      .match_tag_i   (match_tag),
      .same_set_i    (match_set == update_set),
      .same_tag_i    (same_tag),
      .hit_o         (hits[way]),
      .count_o       (counts[way*CounterBits+:CounterBits]),
      .adds_i        (tried && step != '0),
      .missed_i      (hits == '0),
      .least_i       (least[way]),
      .full_o        (full[way]),
      .all_full_i    (&full),
      .step_i        (step),
      .random_i      (random),
      .write_set_i   (sweeping ? sweep_write_set : forgets ? read_set_i : update_set),
      .write_tag_i   (update_tag),
      .base_o        (bases[way*CounterBits+:CounterBits]),
      .sum_o         (sums[way*CounterBits+:CounterBits]),
      .writes_o      (writes[way]),
      .overflows_o   (overflows[way]),
      .tag_o         (tags[way*TagBits+:TagBits]),
      .tag_replaced_o(tags_replaced[way*3+:3]),
      .first_i       (first),
      .leaves_o      (leaves[way]),
      .forget_i      (forgets && (Ways == 1 || read_way_i == WayBits'(way))),
      .sweep_write_i (sweep_write),
      .clearing_i    (clearing_o)
    );
  end

  // At the largest scale, a step that would overflow is ignored.
  assign halve = ages || (overflows != '0 && !at_limit);

  logic [CounterBits-1:0] max_below;  // the greatest count that is below the threshold

  hl_alarm #(
    .Ways(Ways), .CounterBits(CounterBits), .StepBits(Drains ? CounterBits : StepBits),
    .UnitBits(UnitBits)
  ) u_alarm (
    .clk_i, .rst_ni, .threshold_i, .scale_i(scale_o), .writes_i(writes), .bases_i(bases),
    .sums_i(sums), .max_below_o(max_below), .hot_o
  );

`ifdef FORMAL
  logic               f_enters;  // an entry goes into the hot FIFO
  logic [TagBits-1:0] f_hot_tag;
  logic [SetBits-1:0] f_hot_set;
  logic [WayBits-1:0] f_hot_way;
`endif

  if (HotDepth > 0) begin : g_hot_fifo
    hl_hot_fifo #(
      .Depth(HotDepth), .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits),
      .HeadBits(HeadBits), .CounterBits(CounterBits)
    ) u_hot_fifo (
`ifdef FORMAL
      .f_enters_o(f_enters), .f_tag_o(f_hot_tag), .f_set_o(f_hot_set), .f_way_o(f_hot_way),
`endif
      .clk_i, .rst_ni, .max_below_i(max_below), .tag_i(update_tag), .sets_i(update_sets),
      .hits_i(hits), .writes_i(writes), .bases_i(bases), .sums_i(sums), .valid_o(hot_valid_o),
      .ready_i(hot_ready_i), .key_o(hot_key_o), .set_o(hot_set_o), .way_o(hot_way_o),
      .lost_o(hot_lost_o)
    );
  end else begin : g_no_hot_fifo
    logic unused;
    assign unused = ^{max_below, hot_ready_i};
    assign {hot_valid_o, hot_key_o, hot_set_o, hot_way_o, hot_lost_o} = '0;
  end

  hl_read_port #(
    .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits),
    .CounterBits(CounterBits)
  ) u_read_port (
    .clk_i, .request_i(read_valid_i && read_ready_o), .set_i(read_set_i), .way_i(read_way_i),
    .tags_i(stored_tags), .recent_tags_i(recent_tags_q[0+:2*TagBits]), .replaced_i(replaced),
    .counts_i(stored_counts),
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
  logic [Ways-1:0]      f_holds;      // by way: it holds the key
  logic [3*Ways-1:0]    f_matches;    // by stage and way: the path there has the key's tag and set
  logic [3*TagBits-1:0] f_ring;       // the tags in the three stages
  logic [TagBits-1:0]   f_tag;        // the key's tag
  logic                 f_valid_key;  // the key is not one that a cleared entry could seem to hold

  logic [Ways*CounterBits-1:0] f_held;  // by way: the key's count there, or 0
  logic [Ways*SetBits-1:0]     f_key_sets;
  logic [CounterBits-1:0]      f_count;  // the key's, in the table

  always_comb begin
    f_count = '0;
    for (int way = 0; way < Ways; way++) f_count = f_count | f_held[way*CounterBits+:CounterBits];
  end

  assign f_ring      = {unused_done_tag, update_tag, match_tag};
  assign f_tag       = f_key[KeyBits-1:IndexBits];
  assign f_valid_key = KeyBits == HeadBits || f_tag != '0;

  for (genvar way = 0; way < Ways; way++) begin : g_proof
    logic [SetBits-1:0]      f_set;     // the key's set in this way
    logic [Sets*TagBits-1:0] f_column;  // all of this way's tags
    logic [Sets*CounterBits-1:0] f_numbers;  // and counts

    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (.key_i(f_key), .set_o(f_set));

    assign f_key_sets[way*SetBits+:SetBits] = f_set;
    assign f_column     = f_tags[way*Sets*TagBits+:Sets*TagBits];
    assign f_holds[way] = f_column[f_set*TagBits+:TagBits] == f_tag;
    assign f_numbers    = f_counts[way*Sets*CounterBits+:Sets*CounterBits];
    assign f_held[way*CounterBits+:CounterBits] =
        f_holds[way] ? f_numbers[f_set*CounterBits+:CounterBits] : '0;

    for (genvar stage = 0; stage < 3; stage++) begin : g_stage
      assign f_matches[stage*Ways+way] = f_ring[stage*TagBits+:TagBits] == f_tag &&
                                       f_sets[(way*3+stage)*SetBits+:SetBits] == f_set;
    end
  end

  always @(posedge clk_i) begin
    for (int stage = 0; stage < 3; stage++) begin
      if (f_settled && 1'({done_valid_q, update_valid_q, match_valid_q} >> stage)) begin
        assert (f_matches[stage*Ways+:Ways] == '0 || (f_valid_key && &f_matches[stage*Ways+:Ways]));
      end
    end
    if (f_settled && f_valid_key) no_key_twice: assert ((f_holds & (f_holds - 1'b1)) == '0);
    if (f_settled && f_valid_key) cover ($past(f_settled && f_holds[0]) && f_holds == '0);
  end

  // ---- Every path that is taken finishes its last try once, whatever the halvings in between.
  logic [2:0] f_in_flight_q;  // paths taken that have not finished
  logic       f_finishes;     // a path has its last try
  logic       f_adds;         // and its step is not 0

  assign f_finishes = tried && !halve;
  assign f_adds     = f_finishes && step != '0;

  always @(posedge clk_i) begin
    f_in_flight_q <= rst_ni ? f_in_flight_q + 3'(taken) - 3'(f_finishes) : '0;
    if (!$initstate) begin
      none_lost: assert (f_in_flight_q == 3'(match_valid_q) + 3'(update_valid_q) +
                                       3'(done_valid_q && !running));
      if (idle_o) assert (f_in_flight_q == '0);
      if (Serial) assert (f_in_flight_q <= 3'd1);
      if (Serial && !matching) assert (!match_valid_q && !update_valid_q);
      if (match_due) assert (match_valid_q);
      if (clearing_o) assert (f_in_flight_q == '0);
      if (Drains && !running) never_stalls_a_path: assert (f_in_flight_q == '0);
      if (Drains && sweeping) assert (clearing_o);
      if (Drains) assert (scale == 5'($clog2(DrainPeriod)));
      cover (f_in_flight_q == 3'(1 + (Drains ? 1 : 2) / UpdateCycles) && (halved || Drains));
    end
  end

  // ---- That try adds its step to one counter, unless it is refused or the scale is 31.
  logic f_may_refuse;  // a path that missed

  assign f_may_refuse = Drains ? scaled == '0 : Policy == hl_pkg::PolicyAdmit;

  always @(posedge clk_i) begin
    if (f_settled && f_matches[Ways]) begin
      assert ((writes & (writes - 1'b1)) == '0);
      if (writes != '0) assert (f_adds);
      else if (f_adds) assert (at_limit || (f_may_refuse && hits == '0));
      cover (f_adds && writes != '0 && (scale_o != '0 || Drains));
    end
  end

  // ---- If it drains, a key's count and its record add up to its count before, and what the path
  // in the update stage brought. So no weight is lost, and none goes to another key.
  if (Drains) begin : g_conserves
    logic [CountBits:0] f_recorded;  // in this cycle's record
    logic [CountBits:0] f_brought;   // by this cycle's path
    logic [CountBits:0] f_due_q;     // what the first two must add up to
    logic [CountBits:0] f_weight;
    logic               f_crowded;   // none of that path's ways is free

    always_comb begin
      f_crowded = 1'b1;
      for (int way = 0; way < Ways; way++) begin
        f_crowded = f_crowded && counts[way*CounterBits+:CounterBits] != '0;
      end
    end

    assign f_weight   = StepBits == 1 ? 1 : update_weight;
    assign f_recorded = record_valid_o && record_key_o == f_key ? record_count_o : '0;
    assign f_brought  = !tried || !f_matches[Ways] || f_weight == '0 ? '0 :
                        f_count != '0 || hits != '0 || !f_crowded || f_weight >= DrainPeriod ?
                        f_weight : scaled != '0 ? DrainPeriod : '0;

    always @(posedge clk_i) begin
      f_due_q <= f_count + f_brought;
      if (f_settled && $past(f_settled && !forgets) && f_valid_key) begin
        conserves: assert (f_count + f_recorded == f_due_q);
        cover (f_recorded != '0 && f_count == '0);
        cover (f_recorded != '0 && f_count != '0);
      end
    end
  end

  // ---- A key goes into the hot FIFO exactly when its own count has risen to the threshold, and
  // with the place where it now is. So it goes in once, unless its count falls again.
  if (HotDepth > 0) begin : g_reports_once
    logic f_reported;

    assign f_reported = f_enters && f_hot_tag == f_tag &&
                        f_hot_set == f_key_sets[f_hot_way*SetBits+:SetBits];

    always @(posedge clk_i) begin
      if (f_settled && $past(f_settled) && f_valid_key) begin
        reported_as_it_rises: assert (f_reported == ($past(f_count <= max_below) &&
                                                     f_count > $past(max_below)));
        if (f_reported) assert (1'(f_holds >> f_hot_way));
        cover (f_reported && f_count > 1);
        cover ($past(forgets && f_count != '0) && f_count == '0);
      end
    end
  end
`endif
endmodule
