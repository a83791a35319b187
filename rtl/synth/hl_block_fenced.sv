// The block with a register on every port, for measuring its size and speed; it does no useful
// work. Inputs are shifted in from one pin and outputs are XORed down to another, so any package
// has pins enough and synthesis can remove no logic.
//
// Set the parameters on hl_block itself (Yosys: chparam ... hl_block). Groups of ports that are
// never used together share their registers, so one wrapper suits every Adapter and Bus.
module hl_block_fenced #(
  parameter int PcBits      = 32,  // these must match hl_block's
  parameter int RecordBits  = 32,
  parameter int RetireBits  = 1,
  parameter int RetireWidth = 1
) (
  input  logic clk_i,
  input  logic data_i,
  output logic data_o
);
  localparam int LaneBits = 2 * PcBits + 32 + 4 + 1;
  localparam int InputBits = RetireWidth * LaneBits + 2 + 2 * 8 + 32 + 4 + 5;

  logic [InputBits-1:0] inputs_q;      // the shift register that drives all of the signals below
  logic                 rst_n;
  logic                 flush;
  logic [31:0]          data;          // for either bus's write data
  logic [3:0]           strobes;       // for either bus's byte enables
  logic [7:0]           address;       // for AXI's write address, and Wishbone's address
  logic [7:0]           read_address;  // for AXI's read address
  logic [4:0]           control;       // for either bus's handshake inputs

  logic [RetireWidth-1:0]        valid;  // for each adapter's valid, and E-Trace's ilastsize
  logic [RetireWidth*PcBits-1:0] pc;
  logic [RetireWidth*PcBits-1:0] next;
  logic [RetireWidth*32-1:0]     insn;   // for RVFI's instruction, and the others' counts of them
  logic [RetireWidth*4-1:0]      kind;   // for the kind, E-Trace's itype, RVFI's trap and intr

  assign {pc, next, insn, kind, rst_n, flush, valid, address, read_address, data, strobes,
          control} = inputs_q;

  logic [41:0] axi;        // AXI's outputs, and irq_o
  logic [41:0] wishbone;   // Wishbone's outputs
  logic [41:0] outputs_q;  // those of the bus in use; the other's are 0
  logic [13:0] folded_q;   // a shift register into which all outputs are XORed

  assign wishbone[41:35] = '0;

  // Each bit of folded_q takes three outputs, which fills one LUT4.
  always_ff @(posedge clk_i) begin
    inputs_q  <= {inputs_q[InputBits-2:0], data_i};
    outputs_q <= axi | wishbone;
    folded_q  <= (folded_q << 1) ^ outputs_q[13:0] ^ outputs_q[27:14] ^ outputs_q[41:28];
  end

  // The stream's outputs likewise. They are constant unless the block drains.
  localparam int Third = (RecordBits + 3) / 3;

  logic [RecordBits:0] stream;
  logic [3*Third-1:0]  stream_q;
  logic [Third-1:0]    stream_folded_q;

  always_ff @(posedge clk_i) begin
    stream_q        <= (3 * Third)'(stream);
    stream_folded_q <= (stream_folded_q << 1) ^ stream_q[0+:Third] ^ stream_q[Third+:Third] ^
                       stream_q[2*Third+:Third];
  end

  assign data_o = folded_q[13] ^ stream_folded_q[Third-1];

  hl_block u_block (
    .clk_i, .rst_ni(rst_n), .flush_i(flush), .irq_o(axi[41]),
    .rvfi_valid_i(valid), .rvfi_insn_i(insn), .rvfi_trap_i(kind[0+:RetireWidth]),
    .rvfi_intr_i(kind[RetireWidth+:RetireWidth]), .rvfi_pc_rdata_i(pc), .rvfi_pc_wdata_i(next),
    .etrace_itype_i(kind), .etrace_iaddr_i(pc), .etrace_iretire_i(insn[0+:RetireWidth*RetireBits]),
    .etrace_ilastsize_i(valid),
    .branch_valid_i(valid), .branch_kind_i(kind), .branch_pc_i(pc), .branch_next_i(next),
    .branch_insns_i(insn), .mode_i(kind[2*RetireWidth+:2*RetireWidth]),
    .axi_awvalid_i(control[0]), .axi_awready_o(axi[32]), .axi_awaddr_i(address),
    .axi_wvalid_i(control[1]), .axi_wready_o(axi[33]), .axi_wdata_i(data), .axi_wstrb_i(strobes),
    .axi_bvalid_o(axi[34]), .axi_bready_i(control[2]), .axi_bresp_o(axi[36:35]),
    .axi_arvalid_i(control[3]), .axi_arready_o(axi[37]), .axi_araddr_i(read_address),
    .axi_rvalid_o(axi[38]), .axi_rready_i(control[4]), .axi_rdata_o(axi[31:0]),
    .axi_rresp_o(axi[40:39]),
    .wb_cyc_i(control[0]), .wb_stb_i(control[1]), .wb_we_i(control[2]), .wb_adr_i(address),
    .wb_dat_i(data), .wb_sel_i(strobes), .wb_ack_o(wishbone[32]), .wb_err_o(wishbone[33]),
    .wb_stall_o(wishbone[34]), .wb_dat_o(wishbone[31:0]),
    .stream_valid_o(stream[RecordBits]), .stream_ready_i(kind[2]),
    .stream_data_o(stream[RecordBits-1:0])
  );
endmodule
