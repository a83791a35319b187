// The hot-path detector: watches a processor's retired branches and keeps the hottest paths through
// its loops.
//
//   branch --> hl_former --> (hl_shortener) --> (hl_filter) --> hl_queue --> hl_table <--> read-out
//                                                                               +--> (records)
//
// It takes a branch in each of RetireWidth lanes in every cycle, and has no ready signal: if the
// table falls behind, the queue drops paths. A path that need not wait is counted in the sixth cycle
// after the branch that ends it, the eighth with a filter, or the ninth with several lanes.
//
// Each parameter but PcBits and HotDepth is the configuration key of the same name, which docs/detector.md
// explains. docs/rtl.md describes the ports.
module hl_detector #(
  parameter  int          PcBits        = 32,   // the processor's address width, up to 64
  parameter  int          Entries       = 256,  // Ways times a power of two
  parameter  int          Ways          = 4,
  parameter  int          Policy        = hl_pkg::PolicyAdmit,
  parameter  int          Hash          = hl_pkg::HashXor,
  parameter  int          Weight        = hl_pkg::WeightCount,
  parameter  int          ClosedOnly    = 0,
  parameter  int          Scope         = hl_pkg::ScopeLoops,
  parameter  int          CutPaths      = 0,
  parameter  int          AddressBits   = 24,
  parameter  int          SignatureBits = 16,
  parameter  int          KeyBits       = 0,    // 0 keeps keys whole
  parameter  int          CounterBits   = 16,
  parameter  int          StackDepth    = 16,
  parameter  int          ReturnBits    = 12,
  parameter  int          FilterEntries = 0,    // 0, or a power of two
  parameter  int          FilterBits    = 4,
  parameter  int          Ageing        = 0,
  parameter  logic [31:0] Seed          = 1,
  parameter  int          QueueDepth    = 40,
  parameter  int          UpdateCycles  = 1,
  parameter  int          RetireWidth   = 1,    // lanes: branches in one cycle, 1 to 4
  parameter  int          BufferDepth   = 16,   // with several lanes
  parameter  int          DrainPeriod   = 0,    // 0, or a power of two
  parameter  int          FifoDepth     = 32,
  localparam int          DroppedBits   = RetireWidth > 1 ? 2 * RetireWidth : 1,
  parameter  int          HotDepth      = 0,    // of the FIFO of newly hot entries; 0 for none
  localparam int          Sets          = Entries / Ways,
  localparam int          SetBits       = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits       = Ways > 1 ? $clog2(Ways) : 1,
  localparam int          HeadBits      = KeyBits > AddressBits ? KeyBits : AddressBits,
  localparam int          RecordBits    = hl_pkg::record_bits(
      DrainPeriod, Weight, CounterBits, KeyBits > 0 ? KeyBits : 1 + SignatureBits + AddressBits)
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,      // hold for 3 cycles; the table then clears itself
  input  logic                     flush_i,     // a thread switch, before this cycle's branch
  input  logic                     clear_i,     // a pulse: start again, as after reset
  output logic                     clearing_o,  // the table or the filter is being emptied

  // The fields of hl_pkg::branch_t for each lane. Lane 0, in the low bits, is the oldest.
  input  logic [RetireWidth-1:0]        branch_valid_i,  // any of the lanes may be valid
  input  logic [RetireWidth*4-1:0]      branch_kind_i,
  input  logic [RetireWidth*PcBits-1:0] branch_pc_i,
  input  logic [RetireWidth*PcBits-1:0] branch_next_i,
  input  logic [RetireWidth*32-1:0]     branch_insns_i,

  // A request is taken when valid and ready are both high. Its entry comes 2 cycles later.
  input  logic                     read_valid_i,
  output logic                     read_ready_o,
  input  logic [SetBits-1:0]       read_set_i,
  input  logic [WayBits-1:0]       read_way_i,
  output logic                     entry_valid_o,
  output logic [HeadBits-1:0]      entry_head_o,    // or, with KeyBits, the short key
  output logic [SignatureBits-1:0] entry_signature_o,
  output logic                     entry_folded_o,  // the signature is a CRC, not the outcomes
  output logic [CounterBits-1:0]   entry_count_o,   // 0 if the entry is free
  output logic [4:0]               scale_o,         // an estimate is count << scale

  input  logic [5:0]               threshold_i,  // log2 of the estimate that raises hot_o
  output logic                     hot_o,        // a pulse: an estimate has reached 2^threshold_i
  output logic [RetireWidth-1:0]   formed_o,     // a bit pulses for each path finished
  output logic [DroppedBits-1:0]   dropped_o,    // and for each path or branch lost
  output logic                     idle_o,       // every branch so far has had its effect

  // With a HotDepth: the oldest entry that has become hot, and a request to free the entry at
  // read_set_i and read_way_i. Otherwise the inputs are ignored.
  output logic                     hot_valid_o,  // once high, held with its data until ready
  input  logic                     hot_ready_i,
  output logic [HeadBits-1:0]      hot_head_o,
  output logic [SignatureBits-1:0] hot_signature_o,
  output logic                     hot_folded_o,
  output logic [SetBits-1:0]       hot_set_o,
  output logic [WayBits-1:0]       hot_way_o,
  output logic                     hot_lost_o,   // a pulse for each that found the FIFO full
  input  logic                     forget_valid_i,
  output logic                     forget_ready_o,

  // With a DrainPeriod, the FIFO of records. Otherwise the input is ignored, and the outputs are 0.
  output logic                     record_valid_o,  // once high, held with its data until ready
  input  logic                     record_ready_i,
  output logic [RecordBits-1:0]    record_o,        // {key, count, 1'b1}
  output logic                     record_lost_o,   // a pulse for each that found the FIFO full
  output logic                     filling_o        // the FIFO is at least half full
);
  // A whole key is {folded, signature, head}. What follows the former keeps that or a short key.
  localparam int WholeBits = 1 + SignatureBits + AddressBits;
  localparam int KeptBits = KeyBits > 0 ? KeyBits : WholeBits;
  localparam int KeptHeadBits = KeyBits > 0 ? KeyBits : AddressBits;
  localparam int WeightBits = Weight == hl_pkg::WeightCount ? 0 :
                              CounterBits > 32 ? CounterBits : 32;
  localparam int StepBits = WeightBits > 0 ? WeightBits : 1;
  localparam int CountBits = hl_pkg::record_count_bits(Weight, CounterBits);
  localparam int PathBits = WeightBits + WholeBits;
  localparam int WordBits = WeightBits + KeptBits;  // a weight that is always 1 is not queued

  if (Entries != Ways << $clog2(Sets) || $clog2(Sets) > KeptHeadBits) begin : g_bad_size
    $error("Entries must be Ways times a power of two, with at most 2^AddressBits sets");
  end
  if ((FilterEntries & (FilterEntries - 1)) != 0 ||
      $clog2(FilterEntries) > KeptHeadBits) begin : g_bad_filter
    $error("FilterEntries must be 0 or a power of two, and at most 2^AddressBits");
  end
  if (KeyBits > 0 && (KeyBits <= $clog2(Entries) ||
                      KeyBits <= $clog2(FilterEntries))) begin : g_bad_key
    $error("KeyBits must be 0, or more than it takes to number Entries and FilterEntries");
  end
  if (DrainPeriod != 0 && ((DrainPeriod & (DrainPeriod - 1)) != 0 || Ageing != 0 ||
                           $clog2(DrainPeriod) >= CounterBits)) begin : g_bad_drain
    $error("DrainPeriod must be 0, or a power of two below 2^CounterBits with an Ageing of 0");
  end
  if (StackDepth < 1 || StackDepth > 1024) begin : g_bad_stack
    $error("StackDepth must be from 1 to 1024");
  end
  if (RetireWidth < 1 || RetireWidth > 4) begin : g_bad_width
    $error("RetireWidth must be from 1 to 4");
  end
  if (RetireWidth > 1 && (FilterEntries > 0 || BufferDepth < 4)) begin : g_bad_lanes
    $error("several lanes take a BufferDepth of at least 4, and no filter");
  end
  if (Hash < hl_pkg::HashXor || Hash > hl_pkg::HashSkewed) begin : g_bad_hash
    $error("unknown Hash");
  end
  if (Weight != hl_pkg::WeightCount && Weight != hl_pkg::WeightInstructions) begin : g_bad_weight
    $error("unknown Weight");
  end
  if (Scope != hl_pkg::ScopeLoops && Scope != hl_pkg::ScopeAll) begin : g_bad_scope
    $error("unknown Scope");
  end
  if (CutPaths != 0 && SignatureBits < 3) begin : g_bad_cut
    $error("CutPaths takes at least 3 SignatureBits");
  end

  logic core_rst_n;  // low in reset, and while clear_i is high
  assign core_rst_n = rst_ni && !clear_i;

  // ---- Paths. Each of these has a bit or a field for every lane.
  logic [RetireWidth*hl_pkg::BranchBits-1:0] branches;
  logic [RetireWidth-1:0]                    lost;         // a branch found the buffer full
  logic [RetireWidth*PathBits-1:0]           whole_paths;  // {weight, whole key}
  logic [RetireWidth*WordBits-1:0]           paths;        // {weight, key as it is stored}

  logic                forming;    // the former has branches that may yet finish a path
  logic [KeptBits-1:0] entry_key;  // the key of the entry that was read
  logic [KeptBits-1:0] hot_key;    // of the oldest that has become hot

  hl_former #(
    .PcBits(PcBits), .AddressBits(AddressBits), .SignatureBits(SignatureBits),
    .WeightBits(WeightBits), .ClosedOnly(ClosedOnly), .StackDepth(StackDepth),
    .ReturnBits(ReturnBits), .Scope(Scope), .CutPaths(CutPaths), .Lanes(RetireWidth),
    .BufferDepth(BufferDepth)
  ) u_former (
    .clk_i, .rst_ni(core_rst_n), .flush_i, .branches_i(branches), .path_valid_o(formed_o),
    .paths_o(whole_paths), .lost_o(lost), .busy_o(forming)
  );

  for (genvar i = 0; i < RetireWidth; i++) begin : g_lane
    logic [PathBits-1:0] whole;
    logic [KeptBits-1:0] key;  // whole or short

    assign branches[i*hl_pkg::BranchBits+:hl_pkg::BranchBits] = {
      branch_valid_i[i], branch_kind_i[i*4+:4], branch_insns_i[i*32+:32],
      64'(branch_pc_i[i*PcBits+:PcBits]), 64'(branch_next_i[i*PcBits+:PcBits])
    };
    assign whole = whole_paths[i*PathBits+:PathBits];
    assign paths[i*WordBits+:WordBits] = WordBits'({whole >> WholeBits, key});

    if (KeyBits > 0) begin : g_short
      hl_shortener #(
        .AddressBits(AddressBits), .SignatureBits(SignatureBits), .KeyBits(KeyBits)
      ) u_shortener (.whole_i(whole[WholeBits-1:0]), .key_o(key));
    end else begin : g_whole
      assign key = whole[WholeBits-1:0];
    end
  end

  if (KeyBits > 0) begin : g_short
    assign {entry_folded_o, entry_signature_o} = {1'b1, SignatureBits'(0)};
    assign entry_head_o = HeadBits'(entry_key);
    assign {hot_folded_o, hot_signature_o} = {1'b1, SignatureBits'(0)};
    assign hot_head_o = HeadBits'(hot_key);
  end else begin : g_whole
    assign {entry_folded_o, entry_signature_o, entry_head_o} = entry_key;
    assign {hot_folded_o, hot_signature_o, hot_head_o}       = hot_key;
  end

  // ---- The filter, if there is one
  logic [RetireWidth-1:0]          passed_valid;     // by lane: a path goes to the queue
  logic [RetireWidth*WordBits-1:0] passed;           // with a filter, weighed in 2^FilterBits
  logic                            filtering;        // the filter has branches that may yet pass one
  logic                            filter_dropped;   // a path came while the filter was clearing
  logic                            filter_clearing;  // the filter is still emptying itself

  if (FilterEntries > 0) begin : g_filter
    logic [KeptBits-1:0] key;
    logic [StepBits-1:0] weight;
    logic [1:0]          recent_q;  // bit i: the former was busy i + 1 cycles ago

    hl_filter #(
      .Entries(FilterEntries), .KeyBits(KeptBits), .HeadBits(KeptHeadBits),
      .CounterBits(FilterBits), .StepBits(StepBits)
    ) u_filter (
      .clk_i, .rst_ni(core_rst_n), .in_valid_i(formed_o), .in_key_i(paths[KeptBits-1:0]),
      .in_weight_i(StepBits'({1'b1, paths} >> KeptBits)), .out_valid_o(passed_valid),
      .out_key_o(key), .out_weight_o(weight), .dropped_o(filter_dropped),
      .clearing_o(filter_clearing)
    );

    always_ff @(posedge clk_i) recent_q <= core_rst_n ? {recent_q[0], forming} : '0;

    assign passed    = WordBits'({weight, key});
    assign filtering = recent_q != '0;
  end else begin : g_direct
    assign {passed_valid, passed} = {formed_o, paths};
    assign {filtering, filter_dropped, filter_clearing} = '0;
  end

  // ---- Queue and table
  logic                   queued_valid;    // the queue offers a path to the table
  logic                   queue_empty;
  logic                   table_ready;     // the table can take that path in this cycle
  logic                   table_clearing;  // the table is still emptying itself
  logic                   table_idle;      // the table has no work under way
  logic [RetireWidth-1:0] queue_dropped;   // a bit for each path that found the queue full
  logic [WordBits-1:0]    queued;          // the oldest waiting path: {weight, key}
  logic                   drained_valid;   // a record leaves the table
  logic [KeptBits-1:0]    drained_key;
  logic [CountBits-1:0]   drained_count;

  if (RetireWidth > 1) begin : g_queue
    hl_lane_queue #(.Width(WordBits), .Depth(QueueDepth), .InLanes(RetireWidth)) u_queue (
      .clk_i, .rst_ni(core_rst_n), .in_valid_i(passed_valid), .in_data_i(passed),
      .dropped_o(queue_dropped), .out_valid_o(queued_valid), .out_ready_i(table_ready),
      .out_data_o(queued), .empty_o(queue_empty)
    );
  end else begin : g_queue
    logic unused_filling;

    hl_queue #(.Width(WordBits), .Depth(QueueDepth)) u_queue (
      .clk_i, .rst_ni(core_rst_n), .in_valid_i(passed_valid), .in_data_i(passed),
      .dropped_o(queue_dropped), .out_valid_o(queued_valid), .out_ready_i(table_ready),
      .out_data_o(queued), .filling_o(unused_filling), .empty_o(queue_empty)
    );
  end

  hl_table #(
    .Sets(Sets), .Ways(Ways), .Policy(Policy), .Hash(Hash), .KeyBits(KeptBits),
    .HeadBits(KeptHeadBits), .CounterBits(CounterBits), .StepBits(StepBits),
    .UnitBits(FilterEntries > 0 ? FilterBits : 0), .Ageing(Ageing), .UpdateCycles(UpdateCycles),
    .DrainPeriod(DrainPeriod), .HotDepth(HotDepth), .Seed(Seed)
  ) u_table (
    .clk_i, .rst_ni(core_rst_n),
    .path_valid_i(queued_valid), .path_ready_o(table_ready), .path_key_i(queued[KeptBits-1:0]),
    .path_weight_i(StepBits'({1'b1, queued} >> KeptBits)),
    .read_valid_i, .read_ready_o, .read_set_i, .read_way_i, .entry_valid_o,
    .entry_key_o(entry_key), .entry_count_o, .scale_o, .threshold_i, .hot_o,
    .record_valid_o(drained_valid), .record_key_o(drained_key), .record_count_o(drained_count),
    .hot_valid_o, .hot_ready_i, .hot_key_o(hot_key), .hot_set_o, .hot_way_o, .hot_lost_o,
    .forget_valid_i, .forget_ready_o,
    .clearing_o(table_clearing), .idle_o(table_idle)
  );

  // ---- The FIFO. It never holds the table up, so the table does not depend on its reader.
  if (DrainPeriod > 0) begin : g_fifo
    logic [KeptBits+CountBits-1:0] oldest;
    logic                          unused_empty;

    hl_queue #(.Width(KeptBits + CountBits), .Depth(FifoDepth)) u_fifo (
      .clk_i, .rst_ni(core_rst_n), .in_valid_i(drained_valid),
      .in_data_i({drained_key, drained_count}), .dropped_o(record_lost_o),
      .out_valid_o(record_valid_o), .out_ready_i(record_ready_i), .out_data_o(oldest), .filling_o,
      .empty_o(unused_empty)
    );

    assign record_o = RecordBits'({oldest, 1'b1});
  end else begin : g_no_fifo
    logic unused;
    assign unused = ^{drained_valid, drained_key, drained_count, record_ready_i};
    assign {record_valid_o, record_o, record_lost_o, filling_o} = '0;
  end

  // ---- Status
  assign dropped_o  = DroppedBits'({lost, queue_dropped}) | DroppedBits'(filter_dropped);
  assign clearing_o = table_clearing || filter_clearing;
  assign idle_o     = !forming && !filtering && passed_valid == '0 && queue_empty && table_idle &&
                      !filter_clearing;
endmodule
