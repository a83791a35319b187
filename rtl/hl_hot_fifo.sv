// A FIFO of the entries that have become hot. It watches every cycle's update, and never holds the
// table up. An entry can be taken 3 cycles after its update, when valid and ready are both high.
//
// An entry becomes hot when an update leaves it at or above the threshold, and its path either was
// below that or had no entry. So a newcomer that inherits a high count is reported too, and no path
// is reported twice unless its own count has fallen in between.
module hl_hot_fifo #(
  parameter  int Depth       = 16,
  parameter  int Ways        = 4,
  parameter  int IndexBits   = 6,
  parameter  int Hash        = 0,
  parameter  int KeyBits     = 41,
  parameter  int HeadBits    = 24,
  parameter  int CounterBits = 16,
  localparam int SetBits     = IndexBits > 0 ? IndexBits : 1,
  localparam int WayBits     = Ways > 1 ? $clog2(Ways) : 1,
  localparam int TagBits     = KeyBits - IndexBits
) (
`ifdef FORMAL
  output logic                        f_enters_o,   // the previous cycle's update goes in
  output logic [TagBits-1:0]          f_tag_o,      // with this tag,
  output logic [SetBits-1:0]          f_set_o,      // set
  output logic [WayBits-1:0]          f_way_o,      // and way
`endif
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic [CounterBits-1:0]      max_below_i,  // the greatest count below the threshold: 2^n - 1
  // The table's update stage
  input  logic [TagBits-1:0]          tag_i,
  input  logic [Ways*SetBits-1:0]     sets_i,       // by way: the path's set
  input  logic [Ways-1:0]             hits_i,       // the way holds the path
  input  logic [Ways-1:0]             writes_i,     // it is updated; at most one is
  input  logic [Ways*CounterBits-1:0] bases_i,      // its count before the step
  input  logic [Ways*CounterBits-1:0] sums_i,       // and after
  // The oldest entry
  output logic                        valid_o,      // once high, held with its data until ready
  input  logic                        ready_i,
  output logic [KeyBits-1:0]          key_o,
  output logic [SetBits-1:0]          set_o,
  output logic [WayBits-1:0]          way_o,
  output logic                        lost_o        // a pulse for each that found the FIFO full
);
  // ---- Going in. writes_i settles late, so it is not used until the next cycle.
  logic [Ways-1:0]         rises_q;  // by way: an update would have made it hot
  logic [Ways-1:0]         writes_q;
  logic [Ways*SetBits-1:0] sets_q;
  logic [TagBits-1:0]      tag_q;
  logic                    enters;   // the way that was updated became hot
  logic [SetBits-1:0]      set;      // that way's set
  logic [WayBits-1:0]      way;      // and its number

  always_ff @(posedge clk_i) begin
    for (int i = 0; i < Ways; i++) begin
      rises_q[i] <= (sums_i[i*CounterBits+:CounterBits] & ~max_below_i) != '0 &&
                    (!hits_i[i] || (bases_i[i*CounterBits+:CounterBits] & ~max_below_i) == '0);
    end
    writes_q        <= rst_ni ? writes_i : '0;
    {sets_q, tag_q} <= {sets_i, tag_i};
  end

  always_comb begin
    {way, set} = {WayBits'(0), sets_q[0+:SetBits]};
    for (int i = 1; i < Ways; i++) begin
      if (writes_q[i]) way = WayBits'(i);
      if (writes_q[i] && Hash == hl_pkg::HashSkewed) set = sets_q[i*SetBits+:SetBits];
    end
  end

  assign enters = (rises_q & writes_q) != '0;

  logic [TagBits-1:0] oldest_tag;
  logic               unused_filling;
  logic               unused_empty;

  hl_queue #(.Width(WayBits + SetBits + TagBits), .Depth(Depth)) u_queue (
    .clk_i, .rst_ni, .in_valid_i(enters), .in_data_i({way, set, tag_q}), .dropped_o(lost_o),
    .out_valid_o(valid_o), .out_ready_i(ready_i), .out_data_o({way_o, set_o, oldest_tag}),
    .filling_o(unused_filling), .empty_o(unused_empty)
  );

  // ---- Coming out
  hl_key_restorer #(
    .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits)
  ) u_restorer (.tag_i(oldest_tag), .set_i(set_o), .way_i(Ways'(1) << way_o), .key_o);

`ifdef FORMAL
  assign {f_enters_o, f_tag_o, f_set_o, f_way_o} = {enters, tag_q, set, way};
`endif
endmodule
