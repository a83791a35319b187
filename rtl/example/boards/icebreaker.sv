// The iCEBreaker: an iCE40 UP5K, whose four SPRAMs are the system's 128 KB.
module icebreaker #(
  parameter int QuietBits = 22  // as `board` has it
) (
  input  logic clk_i,
  input  logic rx_i,
  output logic tx_o,
  output logic green_no,  // lit while firmware runs
  output logic red_no     // lit if it has failed
);
  logic running;
  logic failed;

  // verilator lint_off PINCONNECTEMPTY
  board #(.RamBytes(128 * 1024), .QuietBits(QuietBits)) u_board (
    .clk_i, .rx_i, .tx_o, .running_o(running), .failed_o(failed), .rom_valid_o(),
    .rom_ready_i(1'b0), .rom_word_o(), .rom_data_i(32'd0)
  );
  // verilator lint_on PINCONNECTEMPTY

  assign {green_no, red_no} = ~{running, failed};
endmodule
