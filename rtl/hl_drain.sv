// The update stage of a table that drains: which way a new path takes, at what count, and the
// record of whatever leaves. The record comes 1 cycle later. There is no handshake.
//
//   the path ...                       its entry then counts          the record
//   hits                               count + weight                 none
//   hits, and would overflow           weight                         its old count
//   misses, and a way is free          weight                         none
//   misses, and was picked             weight, or Period if more      the entry that it evicts
//   misses, and was not picked         (it gets none)                 none
//   weighs more than a counter holds   (nothing changes)              the path itself
//
// Ways are evicted in turn, and the turn moves on with every path, so no counts are compared.
module hl_drain #(
  parameter  int Ways        = 4,
  parameter  int IndexBits   = 6,
  parameter  int Hash        = 0,
  parameter  int KeyBits     = 41,
  parameter  int HeadBits    = 24,
  parameter  int CounterBits = 16,
  parameter  int StepBits    = 1,
  parameter  int Period      = 32,  // a power of two that a counter can hold
  localparam int SetBits     = IndexBits > 0 ? IndexBits : 1,
  localparam int TagBits     = KeyBits - IndexBits,
  localparam int CountBits   = StepBits > CounterBits ? StepBits : CounterBits
) (
  input  logic                        clk_i,
  input  logic                        rst_ni,
  input  logic                        tried_i,   // the update stage holds a path
  input  logic                        picked_i,  // hl_scaler picked it: one in Period of weight
  input  logic [StepBits-1:0]         weight_i,
  input  logic [TagBits-1:0]          tag_i,
  input  logic [Ways*SetBits-1:0]     sets_i,    // by way: the path's set
  input  logic [Ways-1:0]             hits_i,    // the way holds the path
  input  logic [Ways*TagBits-1:0]     tags_i,    // what each way's RAM has in that set
  input  logic [3*TagBits-1:0]        recent_tags_i,  // these two are as hl_tag_mux has them
  input  logic [Ways*3-1:0]           replaced_i,
  input  logic [Ways*CounterBits-1:0] counts_i,
  output logic                        fits_o,    // a counter can hold the weight
  output logic [Ways-1:0]             takes_o,   // the way that the path takes if it missed, if any
  output logic [CounterBits-1:0]      first_o,   // the count of an entry that starts afresh
  input  logic [Ways-1:0]             leaves_i,  // the way's entry starts afresh, and was in use
  output logic                        record_valid_o,
  output logic [KeyBits-1:0]          record_key_o,
  output logic [CountBits-1:0]        record_count_o
);
  // ---- Where the path goes
  logic [Ways-1:0]        turn_q;  // one-hot: the way that it would evict
  logic [Ways-1:0]        free;    // by way: its entry is free
  logic [CounterBits-1:0] weight;
  logic                   evicts;  // it needs another path's entry

  for (genvar way = 0; way < Ways; way++) begin : g_free
    localparam logic [Ways-1:0] Earlier = ~({Ways{1'b1}} << way);
    assign free[way]    = counts_i[way*CounterBits+:CounterBits] == '0;
    assign takes_o[way] = free == '0 ? picked_i && turn_q[way]
                                     : free[way] && (free & Earlier) == '0;
  end

  assign weight  = CounterBits'(weight_i);
  assign fits_o  = CountBits'(weight_i) == CountBits'(weight);
  assign evicts  = hits_i == '0 && free == '0;
  assign first_o = evicts && weight >> $clog2(Period) == '0 ? CounterBits'(Period) : weight;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) turn_q <= Ways'(1);
    else if (tried_i) turn_q <= turn_q << 1 | turn_q >> Ways - 1;
  end

  // ---- The record. A path that passes the table by is placed as way 0 would place it.
  logic [Ways-1:0]        from;      // one-hot: the way that the record comes from, if there is one
  logic [Ways-1:0]        from_q;
  logic [TagBits-1:0]     tag;
  logic [TagBits-1:0]     tag_q;
  logic [SetBits-1:0]     set;
  logic [SetBits-1:0]     set_q;
  logic [CounterBits-1:0] count;
  logic [Ways*4-1:0]      replaced;  // replaced_i, with the path's own tag as one more recent tag

  assign from = !fits_o ? Ways'(1) : hits_i != '0 ? hits_i : turn_q;

  // Unless it evicts, a path's record has the path's own tag.
  for (genvar way = 0; way < Ways; way++) begin : g_replaced
    assign replaced[way*4+:4] = !fits_o || hits_i != '0 ? 4'b0001 : {replaced_i[way*3+:3], 1'b0};
  end

  hl_tag_mux #(.Ways(Ways), .TagBits(TagBits), .Recent(4)) u_tag (
    .way_i(turn_q), .stored_i(tags_i), .recent_i({recent_tags_i, tag_i}), .replaced_i(replaced),
    .tag_o(tag)
  );

  hl_mux #(.Width(CounterBits), .Inputs(Ways)) u_count (
    .select_i(from), .words_i(counts_i), .word_o(count)
  );

  always_comb begin
    set = sets_i[0+:SetBits];
    for (int way = 0; way < Ways; way++) begin
      if (Hash == hl_pkg::HashSkewed && from[way]) set = sets_i[way*SetBits+:SetBits];
    end
  end

  always_ff @(posedge clk_i) begin
    {from_q, tag_q, set_q} <= {from, tag, set};
    record_count_o <= fits_o ? CountBits'(count) : CountBits'(weight_i);
    record_valid_o <= rst_ni && (leaves_i != '0 || (tried_i && !fits_o));
  end

  hl_key_restorer #(
    .Ways(Ways), .IndexBits(IndexBits), .Hash(Hash), .KeyBits(KeyBits), .HeadBits(HeadBits)
  ) u_restorer (.tag_i(tag_q), .set_i(set_q), .way_i(from_q), .key_o(record_key_o));

`ifdef FORMAL
  always @(posedge clk_i) if (!$initstate) assert ($onehot(turn_q));
`endif
endmodule
