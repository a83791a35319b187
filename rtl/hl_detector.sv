// The hot-path detector: watches a processor's retired branches and keeps the hottest paths through
// its loops.
//
//   branch --> hl_front_end --> path --> hl_back_end <--> read-out
//                                             +--> (records)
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
      DrainPeriod, Weight, CounterBits, hl_pkg::kept_bits(KeyBits, SignatureBits, AddressBits))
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
  localparam int KeptHeadBits = KeyBits > 0 ? KeyBits : AddressBits;
  localparam int WordBits = hl_pkg::weight_bits(Weight, CounterBits) +
                            hl_pkg::kept_bits(KeyBits, SignatureBits, AddressBits);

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

  logic [RetireWidth-1:0]          path_valid;      // by lane: a path goes to the queue
  logic [RetireWidth*WordBits-1:0] paths;           // by lane: {weight, key}
  logic [RetireWidth-1:0]          lost;            // by lane: a branch found the buffer full
  logic [RetireWidth-1:0]          queue_dropped;   // a bit for each path that found the queue full
  logic                            filter_dropped;  // a path came while the filter was clearing
  logic                            front_clearing;
  logic                            back_clearing;
  logic                            front_idle;
  logic                            back_idle;

  // No signal may go from the back end to the front end: co-simulation runs the two apart.
  hl_front_end #(
    .PcBits(PcBits), .Weight(Weight), .ClosedOnly(ClosedOnly), .Scope(Scope), .CutPaths(CutPaths),
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .KeyBits(KeyBits),
    .CounterBits(CounterBits), .StackDepth(StackDepth), .ReturnBits(ReturnBits),
    .FilterEntries(FilterEntries), .FilterBits(FilterBits), .RetireWidth(RetireWidth),
    .BufferDepth(BufferDepth)
  ) u_front (
    .clk_i, .rst_ni(core_rst_n), .flush_i, .branch_valid_i, .branch_kind_i, .branch_pc_i,
    .branch_next_i, .branch_insns_i, .path_valid_o(path_valid), .paths_o(paths), .formed_o,
    .lost_o(lost), .dropped_o(filter_dropped), .clearing_o(front_clearing), .idle_o(front_idle)
  );

  hl_back_end #(
    .Entries(Entries), .Ways(Ways), .Policy(Policy), .Hash(Hash), .Weight(Weight),
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .KeyBits(KeyBits),
    .CounterBits(CounterBits), .FilterEntries(FilterEntries), .FilterBits(FilterBits),
    .Ageing(Ageing), .Seed(Seed), .QueueDepth(QueueDepth), .UpdateCycles(UpdateCycles),
    .RetireWidth(RetireWidth), .DrainPeriod(DrainPeriod), .FifoDepth(FifoDepth), .HotDepth(HotDepth)
  ) u_back (
    .clk_i, .rst_ni(core_rst_n), .clearing_o(back_clearing), .idle_o(back_idle),
    .path_valid_i(path_valid), .paths_i(paths), .dropped_o(queue_dropped),
    .read_valid_i, .read_ready_o, .read_set_i, .read_way_i, .entry_valid_o, .entry_head_o,
    .entry_signature_o, .entry_folded_o, .entry_count_o, .scale_o,
    .threshold_i, .hot_o, .hot_valid_o, .hot_ready_i, .hot_head_o, .hot_signature_o, .hot_folded_o,
    .hot_set_o, .hot_way_o, .hot_lost_o, .forget_valid_i, .forget_ready_o,
    .record_valid_o, .record_ready_i, .record_o, .record_lost_o, .filling_o
  );

  assign dropped_o  = DroppedBits'({lost, queue_dropped}) | DroppedBits'(filter_dropped);
  assign clearing_o = front_clearing || back_clearing;
  assign idle_o     = front_idle && back_idle;
endmodule
