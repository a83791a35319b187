// Stands in for the computer at a board's UART: sends +firmware=FILE, and prints what comes back
// until the board's LEDs say that the firmware has ended. It gives up after +max_cycles=N.
// BOARD_icebreaker or BOARD_hx8k chooses it. Only the wait after loading is shorter than on a board.
module board_tb (
  input  logic clk_i,
  output logic done_o,
  output logic failed_o
);
  localparam longint BitCycles = 104;  // 12 MHz / 115,200 baud
  localparam longint FrameCycles = 10 * BitCycles;
  localparam int Stderr = 32'h8000_0002;

  logic to_board;
  logic from_board;
  logic running;
  logic failed;

`ifdef BOARD_icebreaker
  logic [1:0] dark;
  assign {running, failed} = ~dark;
  icebreaker #(.QuietBits(12)) u_top (
    .clk_i, .rx_i(to_board), .tx_o(from_board), .green_no(dark[1]), .red_no(dark[0])
  );
`else
  logic select_n, clock, to_flash, from_flash;
  flash_model u_flash (
    .select_ni(select_n), .clock_i(clock), .data_i(to_flash), .data_o(from_flash)
  );
  hx8k #(.QuietBits(12)) u_top (
    .clk_i, .rx_i(to_board), .tx_o(from_board), .running_o(running), .failed_o(failed),
    .flash_select_no(select_n), .flash_clock_o(clock), .to_flash_o(to_flash),
    .from_flash_i(from_flash)
  );
`endif

  string  path;
  int     file;
  longint max_cycles;

  initial begin
    if ($value$plusargs("firmware=%s", path)) file = $fopen(path, "rb");
    if (file == 0) $fatal(1, "name a file that can be read, with +firmware=FILE");
    if (!$value$plusargs("max_cycles=%d", max_cycles)) $fatal(1, "give +max_cycles=N");
  end

  // ---- Sending
  longint     cycles = 0;
  int         sending = -1;  // the byte on the line, or -1 for none
  logic [9:0] frame;

  assign frame    = sending < 0 ? '1 : {1'b1, 8'(sending), 1'b0};
  assign to_board = frame[4'(cycles % FrameCycles / BitCycles)];

  always @(posedge clk_i) begin
    cycles <= cycles + 1;
    if ((cycles + 1) % FrameCycles == 0) sending <= $fgetc(file);
  end

  // ---- Receiving, from when the firmware starts
  longint     ran = 0;          // cycles for which it has run
  longint     since_end = 0;    // and since it ended
  longint     since_start = 0;  // cycles since a start bit began, or 0 between bytes
  logic [7:0] received;

  always @(posedge clk_i) begin
    if (running) ran <= ran + 1;
    else if (ran > 0) since_end <= since_end + 1;

    if (ran > 0 && (since_start > 0 || !from_board)) since_start <= since_start + 1;
    if (since_start % BitCycles == BitCycles / 2) received <= {from_board, received[7:1]};
    if (since_start == FrameCycles - BitCycles / 2) begin
      if (!from_board) $fatal(1, "a byte from the board has no stop bit");
      $write("%c", received);
      if (received == "\n") $fflush;
      since_start <= 0;
    end

    {done_o, failed_o} <= {since_end > FrameCycles, failed};
    if (ran == max_cycles) begin
      $fdisplay(Stderr, "The firmware is still running after %0d cycles.", ran);
      $fdisplay(Stderr, "Let main return or call exit, or raise MAX_CYCLES.");
      {done_o, failed_o} <= '1;
    end
  end
endmodule
