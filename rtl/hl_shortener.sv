// Hashes a whole key to a short one, as models/detector/key.h does. Combinational.
// Each bit of the result is the parity of a fixed random half of the key's bits.
module hl_shortener #(
  parameter  int AddressBits   = 24,
  parameter  int SignatureBits = 16,
  parameter  int KeyBits       = 16,
  localparam int WholeBits     = 1 + SignatureBits + AddressBits
) (
  input  logic [WholeBits-1:0] whole_i,  // {folded, signature, head}
  output logic [KeyBits-1:0]   key_o
);
  for (genvar i = 0; i < KeyBits; i++) begin : g_bit
    localparam logic [63:0] Head = hl_pkg::random_constant(64 + i);
    localparam logic [63:0] Signature = hl_pkg::random_constant(128 + i);
    localparam logic [63:0] Folded = hl_pkg::random_constant(192 + i);
    assign key_o[i] = ^(whole_i & {Folded[0], Signature[SignatureBits-1:0], Head[AddressBits-1:0]});
  end
endmodule
