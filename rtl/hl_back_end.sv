// The half of the detector that counts paths.
//
//   path --> hl_queue --> hl_table <--> read-out
//                            +--> (records)
//
// It takes a path in each lane in every cycle, with no handshake: if the table falls behind, the
// queue drops paths. The parameters, and the ports that have no comment, are those of hl_detector.
module hl_back_end #(
  parameter  int          Entries       = 256,
  parameter  int          Ways          = 4,
  parameter  int          Policy        = hl_pkg::PolicyAdmit,
  parameter  int          Hash          = hl_pkg::HashXor,
  parameter  int          Weight        = hl_pkg::WeightCount,
  parameter  int          AddressBits   = 24,
  parameter  int          SignatureBits = 16,
  parameter  int          KeyBits       = 0,
  parameter  int          CounterBits   = 16,
  parameter  int          FilterEntries = 0,
  parameter  int          FilterBits    = 4,
  parameter  int          Ageing        = 0,
  parameter  logic [31:0] Seed          = 1,
  parameter  int          QueueDepth    = 40,
  parameter  int          UpdateCycles  = 1,
  parameter  int          RetireWidth   = 1,
  parameter  int          DrainPeriod   = 0,
  parameter  int          FifoDepth     = 32,
  parameter  int          HotDepth      = 0,
  localparam int          Sets          = Entries / Ways,
  localparam int          SetBits       = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits       = Ways > 1 ? $clog2(Ways) : 1,
  localparam int          HeadBits      = KeyBits > AddressBits ? KeyBits : AddressBits,
  localparam int          KeptBits      = hl_pkg::kept_bits(KeyBits, SignatureBits, AddressBits),
  localparam int          WeightBits    = hl_pkg::weight_bits(Weight, CounterBits),
  localparam int          WordBits      = WeightBits + KeptBits,
  localparam int          RecordBits    = hl_pkg::record_bits(
      DrainPeriod, Weight, CounterBits, KeptBits)
) (
  input  logic clk_i,
  input  logic rst_ni,
  output logic clearing_o,  // the table is still emptying itself
  output logic idle_o,      // every path so far has had its effect

  input  logic [RetireWidth-1:0]          path_valid_i,  // by lane: a path comes
  input  logic [RetireWidth*WordBits-1:0] paths_i,       // by lane: {weight, key}
  output logic [RetireWidth-1:0]          dropped_o,     // a bit for each that found the queue full

  input  logic                     read_valid_i,
  output logic                     read_ready_o,
  input  logic [SetBits-1:0]       read_set_i,
  input  logic [WayBits-1:0]       read_way_i,
  output logic                     entry_valid_o,
  output logic [HeadBits-1:0]      entry_head_o,
  output logic [SignatureBits-1:0] entry_signature_o,
  output logic                     entry_folded_o,
  output logic [CounterBits-1:0]   entry_count_o,
  output logic [4:0]               scale_o,

  input  logic [5:0]               threshold_i,
  output logic                     hot_o,
  output logic                     hot_valid_o,
  input  logic                     hot_ready_i,
  output logic [HeadBits-1:0]      hot_head_o,
  output logic [SignatureBits-1:0] hot_signature_o,
  output logic                     hot_folded_o,
  output logic [SetBits-1:0]       hot_set_o,
  output logic [WayBits-1:0]       hot_way_o,
  output logic                     hot_lost_o,
  input  logic                     forget_valid_i,
  output logic                     forget_ready_o,

  output logic                     record_valid_o,
  input  logic                     record_ready_i,
  output logic [RecordBits-1:0]    record_o,
  output logic                     record_lost_o,
  output logic                     filling_o
);
  localparam int KeptHeadBits = KeyBits > 0 ? KeyBits : AddressBits;
  localparam int StepBits = WeightBits > 0 ? WeightBits : 1;
  localparam int CountBits = hl_pkg::record_count_bits(Weight, CounterBits);

  // ---- Queue and table
  logic                 queued_valid;   // the queue offers a path to the table
  logic                 queue_empty;
  logic                 table_ready;    // the table can take that path in this cycle
  logic                 table_idle;     // the table has no work under way
  logic [WordBits-1:0]  queued;         // the oldest waiting path: {weight, key}
  logic [KeptBits-1:0]  entry_key;      // the key of the entry that was read
  logic [KeptBits-1:0]  hot_key;        // of the oldest that has become hot
  logic                 drained_valid;  // a record leaves the table
  logic [KeptBits-1:0]  drained_key;
  logic [CountBits-1:0] drained_count;

  if (RetireWidth > 1) begin : g_queue
    hl_lane_queue #(.Width(WordBits), .Depth(QueueDepth), .InLanes(RetireWidth)) u_queue (
      .clk_i, .rst_ni, .in_valid_i(path_valid_i), .in_data_i(paths_i),
      .dropped_o, .out_valid_o(queued_valid), .out_ready_i(table_ready),
      .out_data_o(queued), .empty_o(queue_empty)
    );
  end else begin : g_queue
    logic unused_filling;

    hl_queue #(.Width(WordBits), .Depth(QueueDepth)) u_queue (
      .clk_i, .rst_ni, .in_valid_i(path_valid_i), .in_data_i(paths_i),
      .dropped_o, .out_valid_o(queued_valid), .out_ready_i(table_ready),
      .out_data_o(queued), .filling_o(unused_filling), .empty_o(queue_empty)
    );
  end

  hl_table #(
    .Sets(Sets), .Ways(Ways), .Policy(Policy), .Hash(Hash), .KeyBits(KeptBits),
    .HeadBits(KeptHeadBits), .CounterBits(CounterBits), .StepBits(StepBits),
    .UnitBits(FilterEntries > 0 ? FilterBits : 0), .Ageing(Ageing), .UpdateCycles(UpdateCycles),
    .DrainPeriod(DrainPeriod), .HotDepth(HotDepth), .Seed(Seed)
  ) u_table (
    .clk_i, .rst_ni,
    .path_valid_i(queued_valid), .path_ready_o(table_ready), .path_key_i(queued[KeptBits-1:0]),
    .path_weight_i(StepBits'({1'b1, queued} >> KeptBits)),
    .read_valid_i, .read_ready_o, .read_set_i, .read_way_i, .entry_valid_o,
    .entry_key_o(entry_key), .entry_count_o, .scale_o, .threshold_i, .hot_o,
    .record_valid_o(drained_valid), .record_key_o(drained_key), .record_count_o(drained_count),
    .hot_valid_o, .hot_ready_i, .hot_key_o(hot_key), .hot_set_o, .hot_way_o, .hot_lost_o,
    .forget_valid_i, .forget_ready_o,
    .clearing_o, .idle_o(table_idle)
  );

  if (KeyBits > 0) begin : g_short
    assign {entry_folded_o, entry_signature_o} = {1'b1, SignatureBits'(0)};
    assign entry_head_o = HeadBits'(entry_key);
    assign {hot_folded_o, hot_signature_o} = {1'b1, SignatureBits'(0)};
    assign hot_head_o = HeadBits'(hot_key);
  end else begin : g_whole
    assign {entry_folded_o, entry_signature_o, entry_head_o} = entry_key;
    assign {hot_folded_o, hot_signature_o, hot_head_o}       = hot_key;
  end

  // ---- The FIFO. It never holds the table up, so the table does not depend on its reader.
  if (DrainPeriod > 0) begin : g_fifo
    logic [KeptBits+CountBits-1:0] oldest;
    logic                          unused_empty;

    hl_queue #(.Width(KeptBits + CountBits), .Depth(FifoDepth)) u_fifo (
      .clk_i, .rst_ni, .in_valid_i(drained_valid),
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

  assign idle_o = queue_empty && table_idle;
endmodule
