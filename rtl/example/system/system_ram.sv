// The system's memory. It has one port, and a read takes 1 cycle. A write leaves data_o as it was,
// which lets Yosys build it from the UP5K's SPRAM as well as from block RAM.
module system_ram #(
  parameter int Words = 1024
) (
  input  logic                     clk_i,
  input  logic [$clog2(Words)-1:0] word_i,
  input  logic [3:0]               write_i,  // a bit for each byte; 0 to read
  input  logic [31:0]              data_i,
  output logic [31:0]              data_o
);
  logic [31:0] words[Words];

  always_ff @(posedge clk_i) begin
    if (write_i == '0) data_o <= words[word_i];
    for (int i = 0; i < 4; i++) if (write_i[i]) words[word_i][8*i+:8] <= data_i[8*i+:8];
  end
endmodule
