// Constants that the detector's modules share with each other and with the C model.
package hl_pkg;
  // Kinds of branch, numbered as in traces/format/branch.h.
  localparam logic [3:0] KindTaken = 4'd0;
  localparam logic [3:0] KindNotTaken = 4'd1;
  localparam logic [3:0] KindJump = 4'd2;
  localparam logic [3:0] KindIjump = 4'd3;
  localparam logic [3:0] KindCall = 4'd4;
  localparam logic [3:0] KindIcall = 4'd5;
  localparam logic [3:0] KindRet = 4'd6;
  localparam logic [3:0] KindTrap = 4'd7;
  localparam logic [3:0] KindTrapRet = 4'd8;

  // Values of the parameter Policy, numbered as in models/policy/policy.c.
  localparam int PolicyAdmit = 0;
  localparam int PolicyLfu = 1;
  localparam int PolicySpaceSaving = 2;

  // Values of the parameter Hash.
  localparam int HashXor = 0;
  localparam int HashHead = 1;
  localparam int HashSkewed = 2;

  // Values of the parameter Weight.
  localparam int WeightCount = 0;
  localparam int WeightInstructions = 1;

  // The signature's CRC polynomial at any width is the low bits of this. It is primitive at widths
  // 8, 12, 16, 20, 24, 32, 48 and 64.
  localparam logic [63:0] SignatureTaps = 64'h0c9ae8186a36a9e7;

  // Spreads a small number over 64 bits, never all zero. Only ever called on constants.
  function automatic logic [63:0] random_constant(input logic [31:0] number);
    logic [63:0] bits;
    bits = {32'd0, number} + 64'd1;
    bits = bits * 64'h9e3779b97f4a7c15;
    bits = bits ^ (bits >> 32);
    bits = bits * 64'h9e3779b97f4a7c15;
    random_constant = bits ^ (bits >> 32);
  endfunction
endpackage
