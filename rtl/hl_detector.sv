// The hot-path detector: watches a processor's retired branches and keeps the hottest paths through
// its loops. Takes a branch in every cycle and never stalls the processor.
//
//   branch --> hl_former --> hl_queue --> hl_table <--> read-out
//
// Each parameter but PcBits is the configuration key of the same name. docs/rtl.md has the timing.
module hl_detector #(
  parameter  int          PcBits        = 32,   // the processor's address width, up to 64
  parameter  int          Entries       = 256,  // Ways times a power of two
  parameter  int          Ways          = 4,
  parameter  int          Policy        = hl_pkg::PolicyAdmit,
  parameter  int          Weight        = hl_pkg::WeightCount,
  parameter  int          ClosedOnly    = 0,
  parameter  int          AddressBits   = 24,
  parameter  int          SignatureBits = 16,
  parameter  int          CounterBits   = 16,
  parameter  int          StackDepth    = 16,
  parameter  int          ReturnBits    = 12,
  parameter  logic [31:0] Seed          = 1,
  parameter  int          QueueDepth    = 40,
  parameter  int          UpdateCycles  = 1,
  localparam int          Sets          = Entries / Ways,
  localparam int          SetBits       = Sets > 1 ? $clog2(Sets) : 1,
  localparam int          WayBits       = Ways > 1 ? $clog2(Ways) : 1
) (
  input  logic                     clk_i,
  input  logic                     rst_ni,   // hold for 3 cycles; the table then clears itself
  input  logic                     flush_i,  // a thread switch, before any branch of this cycle
  input  logic                     clear_i,  // a pulse: start again, as after reset
  output logic                     clearing_o,

  input  logic                     branch_valid_i,
  input  logic [3:0]               branch_kind_i,   // hl_pkg::Kind*
  input  logic [PcBits-1:0]        branch_pc_i,
  input  logic [PcBits-1:0]        branch_next_i,
  input  logic [31:0]              branch_insns_i,  // since the previous branch, this one included

  // A request is taken when valid and ready are both high. Its entry comes 2 cycles later.
  input  logic                     read_valid_i,
  output logic                     read_ready_o,
  input  logic [SetBits-1:0]       read_set_i,
  input  logic [WayBits-1:0]       read_way_i,
  output logic                     entry_valid_o,
  output logic [AddressBits-1:0]   entry_head_o,
  output logic [SignatureBits-1:0] entry_signature_o,
  output logic                     entry_folded_o,
  output logic [CounterBits-1:0]   entry_count_o,  // 0 if the entry is free
  output logic [4:0]               scale_o,        // an estimate is count << scale

  input  logic [5:0]               threshold_i,
  output logic                     hot_o,      // a pulse: an estimate has reached 2^threshold_i
  output logic                     formed_o,   // high for one cycle for each path finished
  output logic                     dropped_o,  // high for one cycle for each path lost
  output logic                     idle_o      // every branch so far has had its effect
);
  localparam int KeyBits = 1 + SignatureBits + AddressBits;
  localparam int WeightBits = Weight == hl_pkg::WeightCount ? 0 : CounterBits > 32 ? CounterBits : 32;
  localparam int StepBits = WeightBits > 0 ? WeightBits : 1;
  localparam int PathBits = WeightBits + KeyBits;

  if (Entries != Ways << $clog2(Sets) || $clog2(Sets) > AddressBits) begin : g_bad_size
    $error("Entries must be Ways times a power of two, with at most 2^AddressBits sets");
  end
  if (Weight != hl_pkg::WeightCount && Weight != hl_pkg::WeightInstructions) begin : g_bad_weight
    $error("unknown Weight");
  end

  logic live, formed_valid, former_idle, queued_valid, table_ready, table_idle;
  logic [PathBits-1:0] formed, queued;

  assign live     = rst_ni && !clear_i;
  assign formed_o = formed_valid;

  hl_former #(
    .PcBits(PcBits), .AddressBits(AddressBits), .SignatureBits(SignatureBits),
    .WeightBits(WeightBits), .ClosedOnly(ClosedOnly), .StackDepth(StackDepth),
    .ReturnBits(ReturnBits)
  ) u_former (
    .clk_i, .rst_ni(live), .flush_i, .branch_valid_i, .branch_kind_i, .branch_pc_i, .branch_next_i,
    .branch_insns_i, .path_valid_o(formed_valid), .path_o(formed), .idle_o(former_idle)
  );

  hl_queue #(.Width(PathBits), .Depth(QueueDepth)) u_queue (
    .clk_i, .rst_ni(live), .in_valid_i(formed_valid), .in_data_i(formed), .dropped_o,
    .out_valid_o(queued_valid), .out_ready_i(table_ready), .out_data_o(queued)
  );

  hl_table #(
    .Sets(Sets), .Ways(Ways), .Policy(Policy), .AddressBits(AddressBits),
    .SignatureBits(SignatureBits), .CounterBits(CounterBits), .StepBits(StepBits),
    .UpdateCycles(UpdateCycles), .Seed(Seed)
  ) u_table (
    .clk_i, .rst_ni(live),
    .path_valid_i(queued_valid), .path_ready_o(table_ready), .path_key_i(queued[KeyBits-1:0]),
    .path_weight_i(WeightBits > 0 ? queued[PathBits-1-:StepBits] : StepBits'(1)),
    .read_valid_i, .read_ready_o, .read_set_i, .read_way_i, .entry_valid_o,
    .entry_key_o({entry_folded_o, entry_signature_o, entry_head_o}), .entry_count_o, .scale_o,
    .threshold_i, .hot_o, .clearing_o, .idle_o(table_idle)
  );

  assign idle_o = former_idle && !queued_valid && table_idle;
endmodule
