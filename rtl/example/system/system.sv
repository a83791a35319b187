// A processor, its memory and devices, and the block beside it.
//
//              +-------- RVFI --------> hl_top --- interrupt ---+
//              |                          |                     |
//   +-----> socket --- Wishbone ---+------+----+--------+       |
//   |          ^                   |           |        |       |
//   |          +-- interrupt --- timer        RAM    console    |
//   +-----------------------------------------------------------+
//
//   0x0010_0000  POWER     write 0x5555 to end the run, or 0x3333 to end it as a failure
//   0x0200_4000  ALARM     the timer interrupts once TIME has reached this
//   0x0200_bff8  TIME      counts cycles
//   0x1000_0000  CONSOLE   write a byte; the write waits until there is room
//   0x2000_0000  the block's registers
//   0x3000_0000  BANK      write the address in RAM that is to appear at 0x4000_0000
//   0x4000_0000  RAM from BANK on, so that tasks can take turns at the same addresses
//   0x8000_0000  RAM
//   0x9000_0000  a megabyte of ROM, if HasRom
//
// RAM and the first four are where QEMU's `virt` machine has them. Any other address is an error.
// All but the block and the ROM answer in the cycle after a request.
module system #(
  parameter  int RamBytes = 128 * 1024,
  parameter  bit HasRom   = 1'b0,
  localparam int RamBits  = $clog2(RamBytes)
) (
  input  logic               clk_i,
  input  logic               rst_ni,
  // Firmware is written to RAM a byte at a time, while rst_ni is low.
  input  logic               load_valid_i,
  input  logic [RamBits-1:0] load_offset_i,
  input  logic [7:0]         load_byte_i,
  output logic               console_valid_o,  // held with its byte until ready
  input  logic               console_ready_i,
  output logic [7:0]         console_byte_o,
  output logic               rom_valid_o,      // held with its word until ready
  input  logic               rom_ready_i,
  output logic [17:0]        rom_word_o,
  input  logic [31:0]        rom_data_i,       // taken in the cycle after that
  output logic               ended_o,          // the firmware has written to POWER
  output logic               failed_o          // and has called the run a failure
);
  // ---- The processor
  logic        cyc;
  logic        stb;
  logic        we;
  logic        ack;
  logic        err;
  logic [3:0]  sel;
  logic [31:0] address;
  logic [31:0] write_data;
  logic [31:0] read_data;
  logic        timer_irq;
  logic        block_irq;
  logic        rvfi_valid;
  logic        rvfi_trap;
  logic        rvfi_intr;
  logic [1:0]  rvfi_mode;
  logic [31:0] rvfi_insn;
  logic [31:0] rvfi_pc_rdata;
  logic [31:0] rvfi_pc_wdata;

  socket u_socket (
    .clk_i, .rst_ni, .timer_irq_i(timer_irq), .external_irq_i(block_irq),
    .wb_cyc_o(cyc), .wb_stb_o(stb), .wb_we_o(we), .wb_adr_o(address), .wb_sel_o(sel),
    .wb_dat_o(write_data), .wb_dat_i(read_data), .wb_ack_i(ack), .wb_err_i(err),
    .rvfi_valid_o(rvfi_valid), .rvfi_insn_o(rvfi_insn), .rvfi_trap_o(rvfi_trap),
    .rvfi_intr_o(rvfi_intr), .rvfi_mode_o(rvfi_mode), .rvfi_pc_rdata_o(rvfi_pc_rdata),
    .rvfi_pc_wdata_o(rvfi_pc_wdata)
  );

  // ---- The block
  logic        at_block;
  logic        block_ack;
  logic        block_err;
  logic [31:0] block_data;
  logic        unused_stall;  // only a pipelined master needs it

  assign at_block = address[31:8] == 24'h2000_00;

  hl_top u_hotloop (
    .clk_i, .rst_ni, .flush_i(1'b0), .irq_o(block_irq), .mode_i(rvfi_mode),
    .rvfi_valid_i(rvfi_valid), .rvfi_insn_i(rvfi_insn), .rvfi_trap_i(rvfi_trap),
    .rvfi_intr_i(rvfi_intr), .rvfi_pc_rdata_i(rvfi_pc_rdata), .rvfi_pc_wdata_i(rvfi_pc_wdata),
    .wb_cyc_i(cyc), .wb_stb_i(stb && at_block), .wb_we_i(we), .wb_adr_i(address[7:0]),
    .wb_sel_i(sel), .wb_dat_i(write_data), .wb_dat_o(block_data), .wb_ack_o(block_ack),
    .wb_err_o(block_err), .wb_stall_o(unused_stall)
  );

  // ---- The other addresses
  logic [RamBits-1:2] bank_q;
  logic [RamBits:2]   word;    // in RAM
  logic               banked;  // the address is one of those that BANK moves
  logic               at_power;
  logic               at_alarm;
  logic               at_time;
  logic               at_console;
  logic               at_bank;
  logic               at_ram;
  logic               at_rom;
  logic               mapped;  // it is one of those, which allows this access
  logic               asks;    // a request that is not the block's, and has no answer yet
  logic               writes;  // it is a write
  logic               ack_q;
  logic               err_q;

  assign banked     = address[31:28] == 4'h4;
  assign word       = {1'b0, address[RamBits-1:2]} + {1'b0, banked ? bank_q : '0};
  assign at_power   = address[31:2] == 30'(32'h0010_0000 / 4);
  assign at_alarm   = address[31:2] == 30'(32'h0200_4000 / 4);
  assign at_time    = address[31:2] == 30'(32'h0200_bff8 / 4);
  assign at_console = address[31:2] == 30'(32'h1000_0000 / 4);
  assign at_bank    = address[31:2] == 30'(32'h3000_0000 / 4);
  assign at_ram     = (banked || address[31:28] == 4'h8) && address[27:RamBits] == '0 &&
                      32'(word) < RamBytes / 4;
  assign at_rom     = HasRom && address[31:20] == 12'h900;
  assign mapped     = at_ram || at_alarm ||
                      (we ? at_power || at_console || at_bank : at_time || at_rom);
  assign asks       = rst_ni && cyc && stb && !at_block && !ack_q && !err_q;
  assign writes     = asks && we;

  assign console_valid_o = writes && at_console;
  assign console_byte_o  = write_data[7:0];
  assign rom_valid_o     = asks && !we && at_rom;
  assign rom_word_o      = address[19:2];

  always_ff @(posedge clk_i) begin
    ack_q <= asks && mapped && (console_ready_i || !at_console) && (rom_ready_i || !at_rom);
    err_q <= asks && !mapped;
    if (writes && at_bank) bank_q <= write_data[RamBits-1:2];
    if (writes && at_power) {ended_o, failed_o} <= {1'b1, write_data[15:0] != 16'h5555};
    if (!rst_ni) {bank_q, ended_o, failed_o} <= '0;
  end

  // ---- The timer. It compares by a difference, so TIME may wrap round.
  logic [31:0] time_q;
  logic [31:0] alarm_q;

  always_ff @(posedge clk_i) begin
    time_q    <= time_q + 32'd1;
    timer_irq <= $signed(time_q - alarm_q) >= 0;
    if (writes && at_alarm) alarm_q <= write_data;
    if (!rst_ni) {time_q, alarm_q} <= '0;
  end

  // ---- RAM, and the answer
  logic [31:0] ram_data;
  logic        from_ram_q;  // ack_q is the RAM's

  system_ram #(.Words(RamBytes / 4)) u_ram (
    .clk_i,
    .word_i(load_valid_i ? load_offset_i[RamBits-1:2] : word[RamBits-1:2]),
    .write_i(load_valid_i ? 4'b0001 << load_offset_i[1:0] : writes && at_ram ? sel : '0),
    .data_i(load_valid_i ? {4{load_byte_i}} : write_data), .data_o(ram_data)
  );

  always_ff @(posedge clk_i) from_ram_q <= at_ram;

  assign ack = ack_q || block_ack;
  assign err = err_q || block_err;

  always_comb begin
    if (from_ram_q) read_data = ram_data;
    else if (!ack_q) read_data = block_data;
    else if (at_rom) read_data = rom_data_i;
    else read_data = at_time ? time_q : alarm_q;
  end
endmodule
