// Eight very different blocks behind one set of pins, so that one build serves every test.
// Only the chosen one has a clock. bench.h names them.
module hl_bench (
  input  logic        clk,
  input  logic [2:0]  which,
  input  logic        rst_n, flush,
  input  logic        valid, trap, intr, wide,
  input  logic [3:0]  kind, retire,
  input  logic [31:0] insn,
  input  logic [63:0] pc, next,
  input  logic        awvalid, wvalid, bready, arvalid, rready, cyc, stb, we,
  input  logic [7:0]  awaddr, araddr,
  input  logic [31:0] wdata,
  input  logic [3:0]  strobes,
  output logic        irq, awready, wready, bvalid, arready, rvalid, ack, err, stall,
  output logic [1:0]  bresp, rresp,
  output logic [31:0] rdata,
  // The stream port.
  input  logic        stream_ready,
  output logic        stream_valid,
  output logic [63:0] stream_low, stream_high,
  // What the adapter makes.
  output logic        seen_lost, seen_valid,
  output logic [3:0]  seen_kind,
  output logic [31:0] seen_insns,
  output logic [63:0] seen_pc, seen_next
);
  localparam int Blocks = 8;
  localparam int Adapter[Blocks]       = '{0,   1,   2,   2,   0,   1,   2,   2};
  localparam int Bus[Blocks]           = '{0,   1,   0,   1,   1,   0,   0,   1};
  localparam int PcBits[Blocks]        = '{32,  32,  64,  32,  64,  39,  32,  64};
  localparam int Entries[Blocks]       = '{256, 128, 24,  16,  32,  1,   16,  12};
  localparam int Ways[Blocks]          = '{4,   2,   3,   2,   1,   1,   4,   3};
  localparam int Policy[Blocks]        = '{0,   0,   2,   0,   0,   1,   0,   0};
  localparam int Hash[Blocks]          = '{0,   0,   0,   2,   1,   0,   0,   2};
  localparam int Weight[Blocks]        = '{0,   0,   1,   0,   1,   0,   0,   1};
  localparam int ClosedOnly[Blocks]    = '{0,   0,   0,   0,   1,   0,   0,   0};
  localparam int AddressBits[Blocks]   = '{24,  12,  64,  20,  40,  36,  24,  40};
  localparam int SignatureBits[Blocks] = '{16,  8,   48,  12,  16,  16,  16,  32};
  localparam int KeyBits[Blocks]       = '{0,   0,   0,   22,  0,   0,   0,   0};
  localparam int CounterBits[Blocks]   = '{16,  7,   40,  6,   12,  6,   6,   5};
  localparam int FilterEntries[Blocks] = '{0,   0,   0,   8,   4,   0,   0,   0};
  localparam int Ageing[Blocks]        = '{0,   0,   0,   300, 0,   0,   0,   0};
  localparam int QueueDepth[Blocks]    = '{40,  80,  64,  64,  64,  2,   8,   64};
  localparam int UpdateCycles[Blocks]  = '{1,   1,   1,   1,   1,   3,   1,   1};
  localparam int DrainPeriod[Blocks]   = '{0,   0,   0,   0,   0,   0,   4,   8};
  localparam int HotDepth[Blocks]      = '{0,   0,   3,   8,   0,   0,   0,   5};
  localparam int Multitasking[Blocks]  = '{0,   1,   1,   0,   1,   0,   0,   1};

  logic [Blocks-1:0] clocks;
  logic [210:0] outputs[Blocks];
  logic [128:0] streams[Blocks];

  assign clocks = Blocks'(clk) << which;
  assign {irq, awready, wready, bvalid, arready, rvalid, ack, err, stall, bresp, rresp, rdata,
          seen_lost, seen_valid, seen_kind, seen_insns, seen_pc, seen_next} = outputs[which];
  assign {stream_valid, stream_high, stream_low} = streams[which];

  for (genvar i = 0; i < Blocks; i++) begin : g_block
    localparam int RetireBits = i == 5 ? 4 : 1;
    localparam int Lanes = i == 2 ? 3 : 1;  // only the last is ever valid
    localparam int RecordBits = i == 6 ? 64 : i == 7 ? 128 : 32;
    logic offers;
    logic [RecordBits-1:0] record;
    logic [8:0] flags;
    logic [3:0] responses;
    logic [31:0] axi_data, wb_data;
    wire [Lanes-1:0] valids = Lanes'(valid) << (Lanes - 1);
    wire [Lanes*PcBits[i]-1:0] pcs = {Lanes{PcBits[i]'(pc)}}, nexts = {Lanes{PcBits[i]'(next)}};

    hl_block #(
      .Adapter(Adapter[i]), .Bus(Bus[i]), .PcBits(PcBits[i]), .Zcm(i == 4 ? 1 : 0),
      .TrapReturn(i == 4 ? 32'h0400000b : 0), .RetireBits(RetireBits), .Entries(Entries[i]),
      .Ways(Ways[i]), .Policy(Policy[i]), .Hash(Hash[i]), .Weight(Weight[i]),
      .ClosedOnly(ClosedOnly[i]), .AddressBits(AddressBits[i]), .SignatureBits(SignatureBits[i]),
      .KeyBits(KeyBits[i]), .CounterBits(CounterBits[i]), .StackDepth(16 + i), .ReturnBits(12 + i),
      .FilterEntries(FilterEntries[i]), .FilterBits(i == 3 ? 2 : 4), .Ageing(Ageing[i]),
      .Seed(1 + 32'h30000000 * i), .QueueDepth(QueueDepth[i]), .UpdateCycles(UpdateCycles[i]),
      .DrainPeriod(DrainPeriod[i]), .FifoDepth(i == 6 ? 6 : 32), .RetireWidth(Lanes),
      .HotDepth(HotDepth[i]), .Multitasking(Multitasking[i])
    ) u_block (
      .clk_i(clocks[i]), .rst_ni(rst_n), .flush_i(flush), .irq_o(flags[8]),
      .mode_i({Lanes{pc[9:8]}}),  // so a test chooses the mode by the address
      .rvfi_valid_i(valids), .rvfi_insn_i({Lanes{insn}}), .rvfi_trap_i({Lanes{trap}}),
      .rvfi_intr_i({Lanes{intr}}), .rvfi_pc_rdata_i(pcs), .rvfi_pc_wdata_i(nexts),
      .etrace_itype_i({Lanes{kind}}), .etrace_iaddr_i(pcs),
      .etrace_iretire_i({Lanes{RetireBits'(retire)}}), .etrace_ilastsize_i({Lanes{wide}}),
      .branch_valid_i(valids), .branch_kind_i({Lanes{kind}}), .branch_pc_i(pcs),
      .branch_next_i(nexts), .branch_insns_i({Lanes{insn}}),
      .axi_awvalid_i(awvalid), .axi_awready_o(flags[7]), .axi_awaddr_i(awaddr),
      .axi_wvalid_i(wvalid), .axi_wready_o(flags[6]), .axi_wdata_i(wdata), .axi_wstrb_i(strobes),
      .axi_bvalid_o(flags[5]), .axi_bready_i(bready), .axi_bresp_o(responses[3:2]),
      .axi_arvalid_i(arvalid), .axi_arready_o(flags[4]), .axi_araddr_i(araddr),
      .axi_rvalid_o(flags[3]), .axi_rready_i(rready), .axi_rdata_o(axi_data),
      .axi_rresp_o(responses[1:0]),
      .wb_cyc_i(cyc), .wb_stb_i(stb), .wb_we_i(we), .wb_adr_i(awaddr), .wb_dat_i(wdata),
      .wb_sel_i(strobes), .wb_ack_o(flags[2]), .wb_err_o(flags[1]), .wb_stall_o(flags[0]),
      .wb_dat_o(wb_data), .stream_valid_o(offers), .stream_ready_i(stream_ready),
      .stream_data_o(record)
    );

    assign streams[i] = {offers, 128'(record)};
    assign outputs[i] = {flags, responses, axi_data | wb_data, u_block.branch_lost,
                         |u_block.branch_valid, 4'(u_block.branch_kind), 32'(u_block.branch_insns),
                         64'(u_block.branch_pc), 64'(u_block.branch_next)};
  end
endmodule
