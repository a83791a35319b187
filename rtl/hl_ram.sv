// A block RAM with one write port and one read port. A read takes 1 cycle. It takes a read and a
// write in every cycle, with no handshake.
//
// Reading a word in the cycle in which it is written gives garbage, as it may in real RAMs.
// To use a vendor's macro or an ASIC memory, replace this module alone.
module hl_ram #(
  parameter  int Width    = 16,
  parameter  int Depth    = 256,
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1
) (
`ifdef FORMAL
  output logic [Depth*Width-1:0] f_words_o,  // every word: proofs cannot use hierarchical names
`endif
  input  logic                clk_i,
  input  logic                write_i,
  input  logic [AddrBits-1:0] write_addr_i,
  input  logic [Width-1:0]    write_data_i,
  input  logic [AddrBits-1:0] read_addr_i,
  output logic [Width-1:0]    read_data_o
);
  (* no_rw_check *) logic [Width-1:0] words[Depth];

`ifdef FORMAL
  (* anyseq *) logic [Width-1:0] garbage;  // any value that the solver likes
  for (genvar i = 0; i < Depth; i++) assign f_words_o[i*Width+:Width] = words[i];
`endif

  always_ff @(posedge clk_i) begin
    if (write_i) words[write_addr_i] <= write_data_i;
    read_data_o <= words[read_addr_i];
`ifdef FORMAL
    if (write_i && write_addr_i == read_addr_i) read_data_o <= garbage;
`elsif SYNTHESIS
`else
    if (write_i && write_addr_i == read_addr_i) read_data_o <= 'x;
`endif
  end
endmodule
