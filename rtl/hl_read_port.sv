// Picks one entry out of the set that the ways have just read, and restores its whole key from tag
// and set. It takes a request in every cycle, with no handshake. The entry comes 2 cycles after its
// request, and stays until the next one does.
module hl_read_port #(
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
  input  logic                        clk_i,
  input  logic                        request_i,  // the ways read set_i in this cycle
  input  logic [SetBits-1:0]          set_i,
  input  logic [WayBits-1:0]          way_i,
  input  logic [Ways*TagBits-1:0]     tags_i,     // each way's, 1 cycle after the request
  input  logic [Ways*CounterBits-1:0] counts_i,   // likewise
  output logic                        valid_o,    // a pulse: key_o and count_o are new
  output logic [KeyBits-1:0]          key_o,
  output logic [CounterBits-1:0]      count_o
);
  logic                    request_q;   // there was a request in the previous cycle
  logic [SetBits-1:0]      set_q;       // its set
  logic [WayBits-1:0]      way_q;       // its way
  logic [TagBits-1:0]      tag;         // that way's tag
  logic [CounterBits-1:0]  count;       // and count
  logic [Ways*SetBits-1:0] low_by_way;  // the key's low bits, as each way would restore them
  logic [SetBits-1:0]      low;         // those of way_q

  function automatic logic [KeyBits-1:0] key_of(input logic [TagBits-1:0] upper,
                                                input logic [SetBits-1:0] lower);
    key_of = KeyBits'({upper, lower} >> (SetBits - IndexBits));
  endfunction

  // Ways that are not skewed all get the same circuit and inputs, so synthesis keeps only one.
  for (genvar way = 0; way < Ways; way++) begin : g_way
    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (
      .key_i(key_of(Hash == hl_pkg::HashSkewed ? tags_i[way*TagBits+:TagBits] : tag, set_q)),
      .set_o(low_by_way[way*SetBits+:SetBits])
    );
  end

  always_comb begin
    {tag, count} = {tags_i[0+:TagBits], counts_i[0+:CounterBits]};
    for (int way = 1; way < Ways; way++) begin
      if (way_q == WayBits'(way)) begin
        {tag, count} = {tags_i[way*TagBits+:TagBits], counts_i[way*CounterBits+:CounterBits]};
      end
    end
  end

  always_comb begin
    low = low_by_way[0+:SetBits];
    for (int way = 1; way < Ways; way++) begin
      if (way_q == WayBits'(way)) low = low_by_way[way*SetBits+:SetBits];
    end
  end

  always_ff @(posedge clk_i) begin
    {request_q, set_q, way_q} <= {request_i, set_i, way_i};
    valid_o <= request_q;
    if (request_q) {key_o, count_o} <= {key_of(tag, low), count};
  end
endmodule
