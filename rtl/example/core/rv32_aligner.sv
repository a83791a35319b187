// Moves a load's or a store's bytes between a register and their place in a word. Combinational.
module rv32_aligner (
  input  logic [2:0]  funct3_i,      // log2 of the size, and above that "unsigned"
  input  logic [1:0]  offset_i,      // of the first byte in its word
  output logic        misaligned_o,  // the offset is no multiple of the size
  output logic [3:0]  bytes_o,       // those of the word that the access covers
  input  logic [31:0] register_i,    // what a store writes
  output logic [31:0] bus_o,
  input  logic [31:0] bus_i,         // what a load reads
  output logic [31:0] register_o
);
  logic [15:0] half;
  logic [7:0]  single;

  assign half   = offset_i[1] ? bus_i[31:16] : bus_i[15:0];
  assign single = offset_i[0] ? half[15:8] : half[7:0];

  always_comb begin
    case (funct3_i[1:0])
      2'd0: begin
        misaligned_o = 1'b0;
        bytes_o      = 4'b0001 << offset_i;
        bus_o        = {4{register_i[7:0]}};
        register_o   = {{24{single[7] && !funct3_i[2]}}, single};
      end
      2'd1: begin
        misaligned_o = offset_i[0];
        bytes_o      = 4'b0011 << offset_i;
        bus_o        = {2{register_i[15:0]}};
        register_o   = {{16{half[15] && !funct3_i[2]}}, half};
      end
      default: begin
        misaligned_o = offset_i != '0;
        bytes_o      = 4'b1111;
        bus_o        = register_i;
        register_o   = bus_i;
      end
    endcase
  end
endmodule
