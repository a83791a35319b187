// Loads +firmware=FILE into the system, and prints its console until the firmware ends. It gives up
// after +max_cycles=N. main.cpp drives the clock.
module system_tb #(
  parameter int RamBytes = 128 * 1024
) (
  input  logic clk_i,
  output logic done_o,
  output logic failed_o
);
  localparam int RamBits = $clog2(RamBytes);
  localparam int Stderr = 32'h8000_0002;

  string  path;
  int     file;
  longint max_cycles;

  initial begin
    if ($value$plusargs("firmware=%s", path)) file = $fopen(path, "rb");
    if (file == 0) $fatal(1, "name a file that can be read, with +firmware=FILE");
    if (!$value$plusargs("max_cycles=%d", max_cycles)) $fatal(1, "give +max_cycles=N");
  end

  int     next_byte = 0;  // of the firmware; -1 once it is all in RAM
  int     offset = -1;
  longint cycles = 0;     // since then
  logic   running;
  logic   printing;
  logic   ended;
  logic   failed;
  byte    printed;

  assign running = next_byte < 0;

  // verilator lint_off PINCONNECTEMPTY
  system #(.RamBytes(RamBytes)) u_system (
    .clk_i, .rst_ni(running), .load_valid_i(!running && offset >= 0),
    .load_offset_i(RamBits'(offset)), .load_byte_i(8'(next_byte)), .console_valid_o(printing),
    .console_ready_i(1'b1), .console_byte_o(printed), .ended_o(ended), .failed_o(failed),
    .rom_valid_o(), .rom_ready_i(1'b0), .rom_word_o(), .rom_data_i(32'd0)
  );
  // verilator lint_on PINCONNECTEMPTY

  logic [31:0] last_pc = '0;  // of the latest instruction

  always @(posedge clk_i) begin
    {done_o, failed_o} <= {running && ended, failed};
    if (!running) begin
      next_byte <= $fgetc(file);
      offset    <= offset + 1;
    end else begin
      cycles <= cycles + 1;
      if (u_system.rvfi_valid) last_pc <= u_system.rvfi_pc_rdata;
      if (printing) $write("%c", printed);
      if (printing && printed == "\n") $fflush;
      if (cycles == max_cycles) begin
        $fdisplay(Stderr, "The firmware is still running after %0d cycles, at 0x%h.", cycles, last_pc);
        $fdisplay(Stderr, "Let main return or call exit, or raise MAX_CYCLES.");
        {done_o, failed_o} <= '1;
      end
    end
  end
endmodule
