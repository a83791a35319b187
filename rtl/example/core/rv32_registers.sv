// The 32 integer registers, in block RAM. A read takes 1 cycle, and its result stays until the next
// one. The core never reads and writes in the same cycle.
module rv32_registers (
  input  logic        clk_i,
  input  logic        read_i,
  input  logic [4:0]  rs1_i,
  input  logic [4:0]  rs2_i,
  output logic [31:0] rs1_data_o,
  output logic [31:0] rs2_data_o,
  input  logic [4:0]  rd_i,  // the register to write; 0 for none
  input  logic [31:0] rd_data_i
);
  (* no_rw_check *) logic [31:0] words[32];

  // x0 is never written, so it stays 0. An FPGA's bitstream sets this; an ASIC would need a gate.
  initial for (int i = 0; i < 32; i++) words[i] = '0;

  always_ff @(posedge clk_i) begin
    if (rd_i != '0) words[rd_i] <= rd_data_i;
    if (read_i) begin
      rs1_data_o <= words[rs1_i];
      rs2_data_o <= words[rs2_i];
    end
  end
endmodule
