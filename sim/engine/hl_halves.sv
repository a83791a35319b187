// hl_detector cut in two, for split_harness.cpp: its halves side by side, each with its own clock
// and no wire between them. Inputs that the harness never drives are tied off.
//
// The parameters, and the ports that have no comment, are those of hl_detector.
module hl_halves #(
  parameter  int          PcBits        = 64,
  parameter  int          Entries       = 256,
  parameter  int          Ways          = 4,
  parameter  int          Policy        = hl_pkg::PolicyAdmit,
  parameter  int          Hash          = hl_pkg::HashXor,
  parameter  int          Weight        = hl_pkg::WeightCount,
  parameter  int          ClosedOnly    = 0,
  parameter  int          Scope         = hl_pkg::ScopeLoops,
  parameter  int          CutPaths      = 0,
  parameter  int          AddressBits   = 24,
  parameter  int          SignatureBits = 16,
  parameter  int          KeyBits       = 0,
  parameter  int          CounterBits   = 16,
  parameter  int          StackDepth    = 16,
  parameter  int          ReturnBits    = 12,
  parameter  int          FilterEntries = 0,
  parameter  int          FilterBits    = 4,
  parameter  int          Ageing        = 0,
  parameter  logic [31:0] Seed          = 1,
  parameter  int          QueueDepth    = 40,
  parameter  int          UpdateCycles  = 1,
  parameter  int          RetireWidth   = 1,
  parameter  int          BufferDepth   = 16,
  parameter  int          DrainPeriod   = 0,
  parameter  int          FifoDepth     = 32,
  localparam int          SetBits       = Entries > Ways ? $clog2(Entries / Ways) : 1,
  localparam int          WayBits       = Ways > 1 ? $clog2(Ways) : 1,
  localparam int          HeadBits      = KeyBits > AddressBits ? KeyBits : AddressBits,
  localparam int          KeptBits      = hl_pkg::kept_bits(KeyBits, SignatureBits, AddressBits),
  localparam int          WordBits      = hl_pkg::weight_bits(Weight, CounterBits) + KeptBits,
  localparam int          RecordBits    = hl_pkg::record_bits(
      DrainPeriod, Weight, CounterBits, KeptBits)
) (
  input  logic                            rst_ni,

  input  logic                            front_step_i,  // each change runs a cycle of the front end
  input  logic                            flush_i,
  input  logic [RetireWidth-1:0]          branch_valid_i,
  input  logic [RetireWidth*4-1:0]        branch_kind_i,
  input  logic [RetireWidth*PcBits-1:0]   branch_pc_i,
  input  logic [RetireWidth*PcBits-1:0]   branch_next_i,
  input  logic [RetireWidth*32-1:0]       branch_insns_i,
  output logic [RetireWidth-1:0]          path_valid_o,  // these are as hl_front_end has them
  output logic [RetireWidth*WordBits-1:0] paths_o,
  output logic [RetireWidth-1:0]          lost_o,
  output logic                            front_dropped_o,
  output logic                            front_idle_o,

  input  logic                            back_step_i,   // and of the back end
  input  logic [RetireWidth-1:0]          path_valid_i,  // and these as hl_back_end has
  input  logic [RetireWidth*WordBits-1:0] paths_i,
  output logic [RetireWidth-1:0]          back_dropped_o,
  output logic                            back_idle_o,
  input  logic                            read_valid_i,
  output logic                            read_ready_o,
  input  logic [SetBits-1:0]              read_set_i,
  input  logic [WayBits-1:0]              read_way_i,
  output logic                            entry_valid_o,
  output logic [HeadBits-1:0]             entry_head_o,
  output logic [SignatureBits-1:0]        entry_signature_o,
  output logic                            entry_folded_o,
  output logic [CounterBits-1:0]          entry_count_o,
  output logic [4:0]                      scale_o,
  input  logic [5:0]                      threshold_i,
  output logic                            hot_o,
  output logic                            record_valid_o,
  output logic [RecordBits-1:0]           record_o
);
  // A clock rises when its input changes, and that edge lowers it again. So a cycle takes one call
  // of eval(), where a clock that is a port takes two.
  logic front_clk;
  logic back_clk;
  bit   front_step_q;  // a bit starts at 0
  bit   back_step_q;

  assign front_clk = front_step_i != front_step_q;
  assign back_clk  = back_step_i != back_step_q;

  always @(posedge front_clk) front_step_q <= !front_step_q;
  always @(posedge back_clk) back_step_q <= !back_step_q;

  /* verilator lint_off PINCONNECTEMPTY */
  hl_front_end #(
    .PcBits(PcBits), .Weight(Weight), .ClosedOnly(ClosedOnly), .Scope(Scope), .CutPaths(CutPaths),
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .KeyBits(KeyBits),
    .CounterBits(CounterBits), .StackDepth(StackDepth), .ReturnBits(ReturnBits),
    .FilterEntries(FilterEntries), .FilterBits(FilterBits), .RetireWidth(RetireWidth),
    .BufferDepth(BufferDepth)
  ) u_front (
    .clk_i(front_clk), .rst_ni, .flush_i, .branch_valid_i, .branch_kind_i, .branch_pc_i,
    .branch_next_i, .branch_insns_i, .path_valid_o, .paths_o, .formed_o(), .lost_o,
    .dropped_o(front_dropped_o), .clearing_o(), .idle_o(front_idle_o)
  );

  hl_back_end #(
    .Entries(Entries), .Ways(Ways), .Policy(Policy), .Hash(Hash), .Weight(Weight),
    .AddressBits(AddressBits), .SignatureBits(SignatureBits), .KeyBits(KeyBits),
    .CounterBits(CounterBits), .FilterEntries(FilterEntries), .FilterBits(FilterBits),
    .Ageing(Ageing), .Seed(Seed), .QueueDepth(QueueDepth), .UpdateCycles(UpdateCycles),
    .RetireWidth(RetireWidth), .DrainPeriod(DrainPeriod), .FifoDepth(FifoDepth)
  ) u_back (
    .clk_i(back_clk), .rst_ni, .clearing_o(), .idle_o(back_idle_o),
    .path_valid_i, .paths_i, .dropped_o(back_dropped_o),
    .read_valid_i, .read_ready_o, .read_set_i, .read_way_i, .entry_valid_o, .entry_head_o,
    .entry_signature_o, .entry_folded_o, .entry_count_o, .scale_o,
    .threshold_i, .hot_o, .hot_valid_o(), .hot_ready_i(1'b0), .hot_head_o(), .hot_signature_o(),
    .hot_folded_o(), .hot_set_o(), .hot_way_o(), .hot_lost_o(), .forget_valid_i(1'b0),
    .forget_ready_o(),
    .record_valid_o, .record_ready_i(1'b1), .record_o, .record_lost_o(), .filling_o()
  );
endmodule
