// Reads words from an SPI flash, through a direct-mapped cache of 256 words in 3 block RAMs. A hit
// is ready in the cycle after the request. A miss takes some 130 cycles more, for one READ command
// at half the clock.
//
// The cache is never emptied: it starts empty in the bitstream, and the tool that writes the flash
// makes the FPGA load its bitstream again.
module flash_reader (
  input  logic        clk_i,
  input  logic        valid_i,  // held with word_i until ready_o, unless the read is given up
  input  logic [17:0] word_i,   // in the flash's second megabyte; the bitstream is in the first
  output logic        ready_o,
  output logic [31:0] data_o,   // holds for one cycle more
  output logic        select_no,
  output logic        clock_o,
  output logic        to_flash_o,
  input  logic        from_flash_i
);
  localparam logic [7:0] Read = 8'h03;

  // ---- The cache. A line is {filled, word_i[17:8], data}.
  (* no_rw_check *) logic [42:0] lines[256];
  logic [42:0] line_q;
  logic        looked_q;  // line_q is the line for word_i
  logic        hits;
  logic        fills;     // the word has come from the flash
  logic [31:0] bits_q;    // the command is shifted out of this as the word is shifted in

  initial for (int i = 0; i < 256; i++) lines[i] = '0;

  assign hits    = line_q[42:32] == {1'b1, word_i[17:8]};
  assign ready_o = looked_q && hits;
  assign data_o  = line_q[31:0];

  always_ff @(posedge clk_i) begin
    line_q   <= lines[word_i[7:0]];
    looked_q <= valid_i && !fills;
    if (fills) begin
      lines[word_i[7:0]] <= {1'b1, word_i[17:8], bits_q[7:0], bits_q[15:8], bits_q[23:16],
                             bits_q[31:24]};
    end
  end

  // ---- SPI, in mode 0. The flash's bit is taken as the clock falls, just before it changes.
  logic       reading_q = 1'b0;
  logic [7:0] halves_q;  // half-periods of the SPI clock so far; a command has 128

  assign fills      = valid_i && reading_q && halves_q[7];
  assign select_no  = !reading_q;
  assign clock_o    = halves_q[0];
  assign to_flash_o = bits_q[31];

  always_ff @(posedge clk_i) begin
    reading_q <= valid_i && looked_q && !hits && !fills;
    halves_q  <= reading_q && !halves_q[7] ? halves_q + 8'd1 : '0;
    if (!reading_q) bits_q <= {Read, 4'd1, word_i, 2'b00};
    else if (clock_o) bits_q <= {bits_q[30:0], from_flash_i};
  end
endmodule
