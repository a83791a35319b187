// Chooses a key's set. Combinational.
//
// The index is head and signature, cut into pieces of IndexBits and all added without carry. It
// takes the place of the head's low bits, so only the rest need be stored as a tag. The same
// circuit turns {tag, index} back into the key.
module hl_placement #(
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int IndexBits     = 6,  // 0 to AddressBits
  localparam int KeyBits       = 1 + SignatureBits + AddressBits
) (
  input  logic [KeyBits-1:0] key_i,
  output logic [KeyBits-1:0] key_o
);
  if (IndexBits == 0) begin : g_one_set
    assign key_o = key_i;
  end else begin : g_fold
    logic [63:0] word;
    logic [IndexBits-1:0] index;

    assign word = 64'(key_i[0+:AddressBits]) ^ 64'(key_i[AddressBits+:SignatureBits]);

    always_comb begin
      index = '0;
      for (int low = 0; low < 64; low += IndexBits) index = index ^ IndexBits'(word >> low);
    end

    assign key_o = {key_i[KeyBits-1:IndexBits], index};
  end
endmodule
