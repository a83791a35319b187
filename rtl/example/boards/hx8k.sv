// Lattice's iCE40-HX8K breakout board. Its block RAMs would hold little more than the driver and
// printf, so code and constants stay in the board's flash. 16 of the RAMs are the system's 8 KB.
module hx8k #(
  parameter int QuietBits = 22  // as `board` has it
) (
  input  logic clk_i,
  input  logic rx_i,
  output logic tx_o,
  output logic running_o,  // an LED, lit while firmware runs
  output logic failed_o,   // the one beside it, lit if the firmware has failed
  output logic flash_select_no,
  output logic flash_clock_o,
  output logic to_flash_o,
  input  logic from_flash_i
);
  logic        rom_valid;
  logic        rom_ready;
  logic [17:0] rom_word;
  logic [31:0] rom_data;

  board #(.RamBytes(8 * 1024), .HasRom(1'b1), .QuietBits(QuietBits)) u_board (
    .clk_i, .rx_i, .tx_o, .running_o, .failed_o, .rom_valid_o(rom_valid), .rom_ready_i(rom_ready),
    .rom_word_o(rom_word), .rom_data_i(rom_data)
  );

  flash_reader u_flash (
    .clk_i, .valid_i(rom_valid), .word_i(rom_word), .ready_o(rom_ready), .data_o(rom_data),
    .select_no(flash_select_no), .clock_o(flash_clock_o), .to_flash_o, .from_flash_i
  );
endmodule
