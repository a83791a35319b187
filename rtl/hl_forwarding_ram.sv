// A RAM whose reads see a write of the same cycle, by going round it. A read takes 1 cycle.
module hl_forwarding_ram #(
  parameter  int Width    = 16,
  parameter  int Depth    = 256,
  parameter  bit Forwards = 1,  // 0 where no such read is ever used
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1
) (
`ifdef FORMAL
  output logic [Depth*Width-1:0] f_words_o,
`endif
  input  logic                clk_i,
  input  logic                write_i,
  input  logic [AddrBits-1:0] write_addr_i,
  input  logic [Width-1:0]    write_data_i,
  input  logic [AddrBits-1:0] read_addr_i,
  output logic [Width-1:0]    read_data_o
);
  logic [Width-1:0] stored, written_q;
  logic             collided_q;

  hl_ram #(.Width(Width), .Depth(Depth)) u_ram (
`ifdef FORMAL
    .f_words_o,
`endif
    .clk_i, .write_i, .write_addr_i, .write_data_i, .read_addr_i, .read_data_o(stored)
  );

  always_ff @(posedge clk_i) begin
    collided_q <= Forwards && write_i && write_addr_i == read_addr_i;
    written_q  <= write_data_i;
  end

  assign read_data_o = collided_q ? written_q : stored;
endmodule
