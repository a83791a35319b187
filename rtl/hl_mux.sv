// A multiplexer that needs only one LUT4 for every two inputs, in each bit. Combinational.
//
// The inputs are paired, and a word passes from pair to pair. Until it reaches the chosen pair, each
// of its bits says which of the two is wanted. From there on it is the result. Synthesis does not
// find this form by itself, and Yosys 0.23 still spends a second LUT4 on the first pair.
//
// A long chain would slow the clock, so every four pairs have their own, and the results are ORed.
module hl_mux #(
  parameter int Width  = 8,
  parameter int Inputs = 4
) (
  input  logic [Inputs-1:0]       select_i,  // one-hot
  input  logic [Inputs*Width-1:0] words_i,   // input 0 in the low bits
  output logic [Width-1:0]        word_o
);
  localparam int Pairs = (Inputs + 1) / 2;

  logic [2*Pairs-1:0]       select;   // the inputs, made up to an even number
  logic [2*Pairs*Width-1:0] words;
  logic [Pairs*Width-1:0]   results;  // by pair: the word after it if it ends a chain, else 0

  // The word that each pair gets from the one before. They are wires, not a memory.
  (* mem2reg *) logic [Width-1:0] passed[Pairs+1]  /*verilator split_var*/;

  assign select    = (2 * Pairs)'(select_i);
  assign words     = (2 * Pairs * Width)'(words_i);
  assign passed[0] = '0;

  for (genvar i = 0; i < Pairs; i++) begin : g_pair
    logic                        second;  // the chain's chosen input is the second of its pair
    logic [Width-1:0]            taken;   // the word before this pair
    (* keep *) logic             chosen;  // this pair has the chosen input
    (* keep *) logic [Width-1:0] word;    // the word after it

    assign second = (8'({8'd0, select} >> 8 * (i / 4)) & 8'b10101010) != '0;
    assign taken  = i % 4 == 0 ? {Width{second}} : passed[i];
    assign chosen = select[2*i+:2] != '0;
    assign word   = !chosen ? taken : taken & words[(2*i+1)*Width+:Width] |
                                      ~taken & words[2*i*Width+:Width];

    assign passed[i+1]             = word;
    assign results[i*Width+:Width] = i % 4 == 3 || i == Pairs - 1 ? passed[i+1] : '0;
  end

  always_comb begin
    word_o = '0;
    for (int i = 0; i < Pairs; i++) word_o = word_o | results[i*Width+:Width];
  end
endmodule
