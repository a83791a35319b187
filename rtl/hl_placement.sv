// Chooses a key's set in one way. Combinational. models/detector/placement.h has the same sums.
//
// Head and signature are cut into pieces of IndexBits, which are rotated if the ways are skewed,
// and all added without carry. The head's lowest piece goes in as it is, so only the rest of the
// key need be stored as a tag, and the same circuit turns {tag, index} back into that piece.
module hl_placement #(
  parameter  int KeyBits   = 41,
  parameter  int HeadBits  = 24,  // a short key is all head
  parameter  int IndexBits = 6,   // 0 to HeadBits
  parameter  int Hash      = 0,
  parameter  int Way       = 0,
  localparam int SetBits   = IndexBits > 0 ? IndexBits : 1
) (
  input  logic [KeyBits-1:0] key_i,  // {folded, signature, head}
  output logic [SetBits-1:0] set_o
);
  localparam int Turn = Hash == hl_pkg::HashSkewed ? Way % SetBits : 0;
  localparam int Hashed = Hash == hl_pkg::HashHead || KeyBits == HeadBits ? HeadBits : KeyBits - 1;

  // The key's bits that go into one bit of the index.
  function automatic logic [KeyBits-1:0] terms(input int index_bit);
    int place, turn;
    terms = '0;
    for (int i = 0; i < Hashed; i++) begin
      place    = i < HeadBits ? i : i - HeadBits;
      turn     = i < HeadBits ? Turn * (place / SetBits) : (SetBits - Turn) * (place / SetBits + 1);
      terms[i] = IndexBits > 0 && (place + turn) % SetBits == index_bit;
    end
  endfunction

  for (genvar i = 0; i < SetBits; i++) begin : g_bit
    localparam logic [KeyBits-1:0] Terms = terms(i);
    assign set_o[i] = ^(key_i & Terms);
  end
endmodule
