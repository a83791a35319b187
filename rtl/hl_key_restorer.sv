// Rebuilds an entry's whole key from its tag and its place. Combinational.
//
// The key's low bits are not stored. Given {tag, set}, the way's hl_placement returns them.
module hl_key_restorer #(
  parameter  int Ways      = 4,
  parameter  int IndexBits = 6,
  parameter  int Hash      = 0,
  parameter  int KeyBits   = 41,
  parameter  int HeadBits  = 24,
  localparam int SetBits   = IndexBits > 0 ? IndexBits : 1,
  localparam int TagBits   = KeyBits - IndexBits
) (
  input  logic [TagBits-1:0] tag_i,
  input  logic [SetBits-1:0] set_i,
  input  logic [Ways-1:0]    way_i,  // one-hot; it matters only if the ways are skewed
  output logic [KeyBits-1:0] key_o
);
  logic [Ways*SetBits-1:0] low_by_way;  // the key's low bits, as each way would restore them
  logic [SetBits-1:0]      low;         // those of way_i

  for (genvar way = 0; way < Ways; way++) begin : g_way
    hl_placement #(
      .KeyBits(KeyBits), .HeadBits(HeadBits), .IndexBits(IndexBits), .Hash(Hash), .Way(way)
    ) u_placement (
      .key_i(KeyBits'({tag_i, set_i} >> SetBits - IndexBits)),
      .set_o(low_by_way[way*SetBits+:SetBits])
    );
  end

  always_comb begin
    low = low_by_way[0+:SetBits];
    for (int way = 1; way < Ways; way++) begin
      if (Hash == hl_pkg::HashSkewed && way_i[way]) low = low_by_way[way*SetBits+:SetBits];
    end
  end

  assign key_o = KeyBits'({tag_i, low} >> SetBits - IndexBits);
endmodule
