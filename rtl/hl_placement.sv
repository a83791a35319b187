// Hashes a key to its set in one way, as models/detector/placement.h does. Combinational.
//
// Head and signature are cut into pieces of IndexBits, and all pieces are XORed. With 4 index bits,
// head 0x1a4 and signature 0x0d have the set 1 ^ a ^ 4 ^ 0 ^ d = 2. If the ways are skewed, each
// way first rotates the pieces differently.
//
// The head's lowest piece is never rotated, so only the rest of the key need be stored as a tag.
// Given {tag, set} in place of a key, the same circuit returns that piece.
module hl_placement #(
  parameter  int KeyBits   = 41,
  parameter  int HeadBits  = 24,  // equals KeyBits if keys are short
  parameter  int IndexBits = 6,   // 0 to HeadBits
  parameter  int Hash      = 0,
  parameter  int Way       = 0,
  localparam int SetBits   = IndexBits > 0 ? IndexBits : 1
) (
  input  logic [KeyBits-1:0] key_i,  // {folded, signature, head}
  output logic [SetBits-1:0] set_o
);
  localparam int Rotation = Hash == hl_pkg::HashSkewed ? Way % SetBits : 0;
  localparam int HashedBits =
      Hash == hl_pkg::HashHead || KeyBits == HeadBits ? HeadBits : KeyBits - 1;

  // The key's bits that go into one bit of the index.
  function automatic logic [KeyBits-1:0] terms(input int index_bit);
    int position;  // of bit i within the head or the signature
    int shift;     // how far its piece is rotated
    terms = '0;
    for (int i = 0; i < HashedBits; i++) begin
      position = i < HeadBits ? i : i - HeadBits;
      shift    = i < HeadBits ? Rotation * (position / SetBits)
                              : (SetBits - Rotation) * (position / SetBits + 1);
      terms[i] = IndexBits > 0 && (position + shift) % SetBits == index_bit;
    end
  endfunction

  for (genvar i = 0; i < SetBits; i++) begin : g_bit
    localparam logic [KeyBits-1:0] Terms = terms(i);
    assign set_o[i] = ^(key_i & Terms);
  end
endmodule
