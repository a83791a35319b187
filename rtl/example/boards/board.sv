// The system behind a UART, as both boards have it: 115,200 baud from a clock of 12 MHz.
//
// Firmware comes over the UART, since a bitstream cannot fill the UP5K's SPRAM. There is no
// protocol. A byte that arrives stops the processor, and it and those after it fill RAM from the
// start. Once the line has been quiet for 2^QuietBits cycles, the processor starts.
module board #(
  parameter int RamBytes  = 1024,
  parameter bit HasRom    = 1'b0,
  parameter int QuietBits = 22  // a third of a second
) (
  input  logic        clk_i,
  input  logic        rx_i,
  output logic        tx_o,
  output logic        running_o,  // firmware has started, and has not ended
  output logic        failed_o,   // it has ended as a failure
  // The system's ROM, if HasRom
  output logic        rom_valid_o,
  input  logic        rom_ready_i,
  output logic [17:0] rom_word_o,
  input  logic [31:0] rom_data_i
);
  localparam int RamBits = $clog2(RamBytes);
  localparam int BitCycles = 12_000_000 / 115_200;

  // The flip-flops of an iCE40 start at 0. Its block RAMs need some microseconds more.
  logic [8:0] age_q = '0;
  logic       rst_n;

  assign rst_n = age_q[8];

  always_ff @(posedge clk_i) if (!rst_n) age_q <= age_q + 9'd1;

  // ---- Loading
  logic                 received;  // a pulse: a byte has come
  logic [7:0]           incoming;
  logic [RamBits-1:0]   offset_q;  // where it goes
  logic [QuietBits-1:0] quiet_q;   // cycles since the latest one
  logic                 loading_q;
  logic                 started_q;

  uart_receiver #(.BitCycles(BitCycles)) u_receiver (
    .clk_i, .rst_ni(rst_n), .rx_i, .valid_o(received), .byte_o(incoming)
  );

  always_ff @(posedge clk_i) begin
    quiet_q <= received ? '0 : quiet_q + 1'b1;
    if (received) begin
      offset_q               <= offset_q + 1'b1;
      {loading_q, started_q} <= 2'b10;
    end else if (loading_q && &quiet_q) begin
      offset_q               <= '0;
      {loading_q, started_q} <= 2'b01;
    end
    if (!rst_n) {offset_q, loading_q, started_q} <= '0;
  end

  // ---- Running
  logic       printing;
  logic       has_room;
  logic [7:0] outgoing;
  logic       ended;

  system #(.RamBytes(RamBytes), .HasRom(HasRom)) u_system (
    .clk_i, .rst_ni(started_q && !received), .load_valid_i(received), .load_offset_i(offset_q),
    .load_byte_i(incoming), .console_valid_o(printing), .console_ready_i(has_room),
    .console_byte_o(outgoing), .ended_o(ended), .failed_o, .rom_valid_o, .rom_ready_i, .rom_word_o,
    .rom_data_i
  );

  uart_sender #(.BitCycles(BitCycles)) u_sender (
    .clk_i, .rst_ni(rst_n), .valid_i(printing), .ready_o(has_room), .byte_i(outgoing), .tx_o
  );

  assign running_o = started_q && !ended;
endmodule
