// The half of the detector that turns branches into paths. Nothing behind it can hold it up.
//
//   branch --> hl_former --> (hl_shortener) --> (hl_filter) --> path
//
// It takes a branch in each lane in every cycle, and neither side has a handshake. The parameters,
// and the ports that have no comment, are those of hl_detector.
module hl_front_end #(
  parameter  int PcBits        = 32,
  parameter  int Weight        = hl_pkg::WeightCount,
  parameter  int ClosedOnly    = 0,
  parameter  int Scope         = hl_pkg::ScopeLoops,
  parameter  int CutPaths      = 0,
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int KeyBits       = 0,
  parameter  int CounterBits   = 16,
  parameter  int StackDepth    = 16,
  parameter  int ReturnBits    = 12,
  parameter  int FilterEntries = 0,
  parameter  int FilterBits    = 4,
  parameter  int RetireWidth   = 1,
  parameter  int BufferDepth   = 16,
  localparam int KeptBits      = hl_pkg::kept_bits(KeyBits, SignatureBits, AddressBits),
  localparam int WeightBits    = hl_pkg::weight_bits(Weight, CounterBits),
  localparam int WordBits      = WeightBits + KeptBits
) (
  input  logic                            clk_i,
  input  logic                            rst_ni,
  input  logic                            flush_i,
  input  logic [RetireWidth-1:0]          branch_valid_i,
  input  logic [RetireWidth*4-1:0]        branch_kind_i,
  input  logic [RetireWidth*PcBits-1:0]   branch_pc_i,
  input  logic [RetireWidth*PcBits-1:0]   branch_next_i,
  input  logic [RetireWidth*32-1:0]       branch_insns_i,
  output logic [RetireWidth-1:0]          path_valid_o,  // by lane: a path goes to the queue
  output logic [RetireWidth*WordBits-1:0] paths_o,       // by lane: {weight, key as it is stored}
  output logic [RetireWidth-1:0]          formed_o,
  output logic [RetireWidth-1:0]          lost_o,        // by lane: a branch found the buffer full
  output logic                            dropped_o,     // a path came while the filter was clearing
  output logic                            clearing_o,    // the filter is still emptying itself
  output logic                            idle_o         // the branches so far give no more paths
);
  localparam int WholeBits = 1 + SignatureBits + AddressBits;  // {folded, signature, head}
  localparam int PathBits = WeightBits + WholeBits;
  localparam int StepBits = WeightBits > 0 ? WeightBits : 1;

  // ---- Paths. Each of these has a field for every lane.
  logic [RetireWidth*hl_pkg::BranchBits-1:0] branches;
  logic [RetireWidth*PathBits-1:0]           whole_paths;  // {weight, whole key}
  logic [RetireWidth*WordBits-1:0]           paths;        // {weight, key as it is stored}

  logic forming;  // the former has branches that may yet finish a path

  hl_former #(
    .PcBits(PcBits), .AddressBits(AddressBits), .SignatureBits(SignatureBits),
    .WeightBits(WeightBits), .ClosedOnly(ClosedOnly), .StackDepth(StackDepth),
    .ReturnBits(ReturnBits), .Scope(Scope), .CutPaths(CutPaths), .Lanes(RetireWidth),
    .BufferDepth(BufferDepth)
  ) u_former (
    .clk_i, .rst_ni, .flush_i, .branches_i(branches), .path_valid_o(formed_o),
    .paths_o(whole_paths), .lost_o, .busy_o(forming)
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

  // ---- The filter, if there is one. What passes it is weighed in units of 2^FilterBits.
  logic filtering;  // the filter has branches that may yet pass a path

  if (FilterEntries > 0) begin : g_filter
    logic [KeptBits-1:0] key;
    logic [StepBits-1:0] weight;
    logic [1:0]          recent_q;  // bit i: the former was busy i + 1 cycles ago

    hl_filter #(
      .Entries(FilterEntries), .KeyBits(KeptBits), .HeadBits(KeyBits > 0 ? KeyBits : AddressBits),
      .CounterBits(FilterBits), .StepBits(StepBits)
    ) u_filter (
      .clk_i, .rst_ni, .in_valid_i(formed_o), .in_key_i(paths[KeptBits-1:0]),
      .in_weight_i(StepBits'({1'b1, paths} >> KeptBits)), .out_valid_o(path_valid_o),
      .out_key_o(key), .out_weight_o(weight), .dropped_o, .clearing_o
    );

    always_ff @(posedge clk_i) recent_q <= rst_ni ? {recent_q[0], forming} : '0;

    assign paths_o   = WordBits'({weight, key});
    assign filtering = recent_q != '0;
  end else begin : g_direct
    assign path_valid_o = formed_o;
    assign paths_o      = paths;
    assign {filtering, dropped_o, clearing_o} = '0;
  end

  assign idle_o = !forming && !filtering && path_valid_o == '0 && !clearing_o;
endmodule
