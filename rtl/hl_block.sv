// The detector, ready to sit beside a processor: an adapter for its trace port, and registers on
// its bus. It has one clock. The trace port has no ready signal, so the processor is never stalled.
// An access takes 3 cycles on Wishbone and 4 on AXI4-Lite, and longer for a count or SELECT.
//
//   RVFI, E-Trace   --> adapter --> hl_range --> hl_detector
//   or branches                        ^           ^   |
//                                      |           |   v
//   AXI4-Lite or Wishbone <--> bus <--> hl_registers ----> irq_o
//
// Adapter and Bus each choose one group of ports. The other groups' inputs are ignored, and their
// outputs are 0. docs/block.md describes ports, parameters and registers.
//
// `hotloop handoff` reads the lists below. A comment on a line of its own names a group of ports,
// and a parameter's comment goes into the datasheet.
module hl_block #(
  parameter int          Adapter       = hl_block_pkg::AdapterRvfi,
  parameter int          Bus           = hl_block_pkg::BusAxiLite,
  parameter int          PcBits        = 32,  // the processor's address width, up to 64
  parameter int          Zcm           = 0,   // RVFI: the processor has Zcmp or Zcmt
  parameter logic [31:0] TrapReturn    = 0,   // RVFI: its own instruction for mret, if any
  parameter int          RetireBits    = 1,   // E-Trace: the width of iretire
  parameter int          HotDepth      = 0,   // of the FIFO of newly hot entries; 0 for none
  parameter int          Multitasking  = 0,   // 1 adds the filter by mode, and software's flush
  // The rest are hl_detector's.
  parameter int          Entries       = 256,
  parameter int          Ways          = 4,
  parameter int          Policy        = hl_pkg::PolicyAdmit,
  parameter int          Hash          = hl_pkg::HashXor,
  parameter int          Weight        = hl_pkg::WeightCount,
  parameter int          ClosedOnly    = 0,
  parameter int          Scope         = hl_pkg::ScopeLoops,
  parameter int          CutPaths      = 0,
  parameter int          AddressBits   = 24,
  parameter int          SignatureBits = 16,
  parameter int          KeyBits       = 0,
  parameter int          CounterBits   = 16,
  parameter int          StackDepth    = 16,
  parameter int          ReturnBits    = 12,
  parameter int          FilterEntries = 0,
  parameter int          FilterBits    = 4,
  parameter int          Ageing        = 0,
  parameter logic [31:0] Seed          = 1,
  parameter int          RetireWidth   = 1,
  parameter int          BufferDepth   = 16,
  parameter int          QueueDepth    = 40,
  parameter int          UpdateCycles  = 1,
  parameter int          DrainPeriod   = 0,
  parameter int          FifoDepth     = 32,
  localparam int         RecordBits    = hl_pkg::record_bits(
      DrainPeriod, Weight, CounterBits, KeyBits > 0 ? KeyBits : 1 + SignatureBits + AddressBits)
) (
  input  logic                  clk_i,
  input  logic                  rst_ni,   // synchronous; hold for 3 cycles
  input  logic                  flush_i,  // a thread switch; 0 if there are none
  output logic                  irq_o,    // high while a cause that CONTROL allows is there

  // AdapterRvfi: these three groups have a lane for each of RetireWidth, the oldest in the low bits
  input  logic [RetireWidth-1:0]            rvfi_valid_i,
  input  logic [RetireWidth*32-1:0]         rvfi_insn_i,
  input  logic [RetireWidth-1:0]            rvfi_trap_i,
  input  logic [RetireWidth-1:0]            rvfi_intr_i,
  input  logic [RetireWidth*PcBits-1:0]     rvfi_pc_rdata_i,
  input  logic [RetireWidth*PcBits-1:0]     rvfi_pc_wdata_i,

  // AdapterEtrace
  input  logic [RetireWidth*4-1:0]          etrace_itype_i,
  input  logic [RetireWidth*PcBits-1:0]     etrace_iaddr_i,
  input  logic [RetireWidth*RetireBits-1:0] etrace_iretire_i,
  input  logic [RetireWidth-1:0]            etrace_ilastsize_i,

  // AdapterNone: as hl_detector has them
  input  logic [RetireWidth-1:0]            branch_valid_i,
  input  logic [RetireWidth*4-1:0]          branch_kind_i,
  input  logic [RetireWidth*PcBits-1:0]     branch_pc_i,
  input  logic [RetireWidth*PcBits-1:0]     branch_next_i,
  input  logic [RetireWidth*32-1:0]         branch_insns_i,

  // Multitasking: for each lane, the privilege mode of its instruction or branch
  input  logic [RetireWidth*2-1:0]          mode_i,

  // BusAxiLite
  input  logic                  axi_awvalid_i,
  output logic                  axi_awready_o,
  input  logic [7:0]            axi_awaddr_i,
  input  logic                  axi_wvalid_i,
  output logic                  axi_wready_o,
  input  logic [31:0]           axi_wdata_i,
  input  logic [3:0]            axi_wstrb_i,
  output logic                  axi_bvalid_o,
  input  logic                  axi_bready_i,
  output logic [1:0]            axi_bresp_o,
  input  logic                  axi_arvalid_i,
  output logic                  axi_arready_o,
  input  logic [7:0]            axi_araddr_i,
  output logic                  axi_rvalid_o,
  input  logic                  axi_rready_i,
  output logic [31:0]           axi_rdata_o,
  output logic [1:0]            axi_rresp_o,

  // BusWishbone
  input  logic                  wb_cyc_i,
  input  logic                  wb_stb_i,
  input  logic                  wb_we_i,
  input  logic [7:0]            wb_adr_i,  // in bytes
  input  logic [31:0]           wb_dat_i,
  input  logic [3:0]            wb_sel_i,
  output logic                  wb_ack_o,
  output logic                  wb_err_o,
  output logic                  wb_stall_o,
  output logic [31:0]           wb_dat_o,

  // Draining: the records, for DMA
  output logic                  stream_valid_o,
  input  logic                  stream_ready_i,  // ignored unless CONTROL's bit STREAM is set
  output logic [RecordBits-1:0] stream_data_o
);
  localparam int Sets = Entries / Ways;
  localparam int SetBits = Sets > 1 ? $clog2(Sets) : 1;
  localparam int WayBits = Ways > 1 ? $clog2(Ways) : 1;
  localparam int EventBits = RetireWidth > 1 ? 2 * RetireWidth : 1;  // as many as drops take
  localparam int HeadBits = KeyBits > AddressBits ? KeyBits : AddressBits;
`ifdef HL_LOGGER
  localparam int TrapBits = PcBits;  // of an interrupt's address: a trace needs them all
`else
  localparam int TrapBits = ReturnBits;
`endif

  logic unused_ports;  // the groups that Adapter and Bus do not choose
  assign unused_ports = ^{
    rvfi_valid_i, rvfi_insn_i, rvfi_trap_i, rvfi_intr_i, rvfi_pc_rdata_i, rvfi_pc_wdata_i,
    etrace_itype_i, etrace_iaddr_i, etrace_iretire_i, etrace_ilastsize_i, branch_valid_i,
    branch_kind_i, branch_pc_i, branch_next_i, branch_insns_i, axi_awvalid_i, axi_awaddr_i,
    axi_wvalid_i, axi_wdata_i, axi_wstrb_i, axi_bready_i, axi_arvalid_i, axi_araddr_i, axi_rready_i,
    wb_cyc_i, wb_stb_i, wb_we_i, wb_adr_i, wb_dat_i, wb_sel_i, mode_i
  };

  // ---- The adapter, which gives the fields of hl_pkg::branch_t for each lane
  logic                          branch_lost;  // it lost one, so the open path would be wrong
  logic [RetireWidth-1:0]        branch_valid;
  logic [RetireWidth*4-1:0]      branch_kind;
  logic [RetireWidth*PcBits-1:0] branch_pc;
  logic [RetireWidth*PcBits-1:0] branch_next;
  logic [RetireWidth*32-1:0]     branch_insns;

  if (Adapter == hl_block_pkg::AdapterRvfi) begin : g_rvfi
    hl_rvfi #(
      .PcBits(PcBits), .ReturnBits(TrapBits), .Scope(Scope), .Zcm(Zcm), .TrapReturn(TrapReturn),
      .RetireWidth(RetireWidth)
    ) u_adapter (
      .clk_i, .rst_ni, .rvfi_valid_i, .rvfi_insn_i, .rvfi_trap_i, .rvfi_intr_i, .rvfi_pc_rdata_i,
      .rvfi_pc_wdata_i, .flush_o(branch_lost), .valid_o(branch_valid), .kind_o(branch_kind),
      .pc_o(branch_pc), .next_o(branch_next), .insns_o(branch_insns)
    );
  end else if (Adapter == hl_block_pkg::AdapterEtrace) begin : g_etrace
    hl_etrace #(.PcBits(PcBits), .RetireBits(RetireBits), .RetireWidth(RetireWidth)) u_adapter (
      .clk_i, .rst_ni, .itype_i(etrace_itype_i), .iaddr_i(etrace_iaddr_i),
      .iretire_i(etrace_iretire_i), .ilastsize_i(etrace_ilastsize_i), .flush_o(branch_lost),
      .valid_o(branch_valid), .kind_o(branch_kind), .pc_o(branch_pc), .next_o(branch_next),
      .insns_o(branch_insns)
    );
  end else if (Adapter == hl_block_pkg::AdapterNone) begin : g_none
    assign branch_lost                 = 1'b0;
    assign {branch_valid, branch_kind} = {branch_valid_i, branch_kind_i};
    assign {branch_pc, branch_next}    = {branch_pc_i, branch_next_i};
    assign branch_insns                = branch_insns_i;
  end else begin : g_bad_adapter
    $error("unknown Adapter");
  end

  // ---- The bus
  logic        start;      // a pulse: an access begins
  logic        write;      // it is a write
  logic        all_bytes;  // it writes all four bytes
  logic        done;       // a pulse: it has ended
  logic        error;      // it was refused
  logic [5:0]  word;       // its address, in 32-bit words
  logic [31:0] write_data;
  logic [31:0] read_data;

  if (Bus == hl_block_pkg::BusAxiLite) begin : g_axi_lite
    hl_axi_lite u_bus (
      .clk_i, .rst_ni,
      .awvalid_i(axi_awvalid_i), .awready_o(axi_awready_o), .awaddr_i(axi_awaddr_i[7:2]),
      .wvalid_i(axi_wvalid_i), .wready_o(axi_wready_o), .wdata_i(axi_wdata_i),
      .wstrb_i(axi_wstrb_i), .bvalid_o(axi_bvalid_o), .bready_i(axi_bready_i),
      .bresp_o(axi_bresp_o), .arvalid_i(axi_arvalid_i), .arready_o(axi_arready_o),
      .araddr_i(axi_araddr_i[7:2]), .rvalid_o(axi_rvalid_o), .rready_i(axi_rready_i),
      .rdata_o(axi_rdata_o), .rresp_o(axi_rresp_o),
      .start_o(start), .write_o(write), .word_o(word), .data_o(write_data), .all_bytes_o(all_bytes),
      .done_i(done), .error_i(error), .data_i(read_data)
    );
    assign {wb_ack_o, wb_err_o, wb_stall_o, wb_dat_o} = '0;
  end else if (Bus == hl_block_pkg::BusWishbone) begin : g_wishbone
    hl_wishbone u_bus (
      .clk_i, .rst_ni,
      .cyc_i(wb_cyc_i), .stb_i(wb_stb_i), .we_i(wb_we_i), .adr_i(wb_adr_i[7:2]), .dat_i(wb_dat_i),
      .sel_i(wb_sel_i), .ack_o(wb_ack_o), .err_o(wb_err_o), .stall_o(wb_stall_o), .dat_o(wb_dat_o),
      .start_o(start), .write_o(write), .word_o(word), .data_o(write_data), .all_bytes_o(all_bytes),
      .done_i(done), .error_i(error), .data_i(read_data)
    );
    assign {axi_awready_o, axi_wready_o, axi_bvalid_o, axi_bresp_o} = '0;
    assign {axi_arready_o, axi_rvalid_o, axi_rdata_o, axi_rresp_o}  = '0;
  end else begin : g_bad_bus
    $error("unknown Bus");
  end

  // ---- The registers
  logic [31:0] parameter_value;  // of the parameter whose register is at `word`, or 0

  always_comb begin
    case (word)
      hl_regs_pkg::RegPcBits:        parameter_value = PcBits;
      hl_regs_pkg::RegEntries:       parameter_value = Entries;
      hl_regs_pkg::RegWays:          parameter_value = Ways;
      hl_regs_pkg::RegPolicy:        parameter_value = Policy;
      hl_regs_pkg::RegHash:          parameter_value = Hash;
      hl_regs_pkg::RegWeight:        parameter_value = Weight;
      hl_regs_pkg::RegClosedOnly:    parameter_value = ClosedOnly;
      hl_regs_pkg::RegScope:         parameter_value = Scope;
      hl_regs_pkg::RegCutPaths:      parameter_value = CutPaths;
      hl_regs_pkg::RegAddressBits:   parameter_value = AddressBits;
      hl_regs_pkg::RegSignatureBits: parameter_value = SignatureBits;
      hl_regs_pkg::RegKeyBits:       parameter_value = KeyBits;
      hl_regs_pkg::RegCounterBits:   parameter_value = CounterBits;
      hl_regs_pkg::RegStackDepth:    parameter_value = StackDepth;
      hl_regs_pkg::RegReturnBits:    parameter_value = ReturnBits;
      hl_regs_pkg::RegFilterEntries: parameter_value = FilterEntries;
      hl_regs_pkg::RegFilterBits:    parameter_value = FilterBits;
      hl_regs_pkg::RegAgeing:        parameter_value = Ageing;
      hl_regs_pkg::RegSeed:          parameter_value = Seed;
      hl_regs_pkg::RegQueueDepth:    parameter_value = QueueDepth;
      hl_regs_pkg::RegUpdateCycles:  parameter_value = UpdateCycles;
      hl_regs_pkg::RegRetireWidth:   parameter_value = RetireWidth;
      hl_regs_pkg::RegBufferDepth:   parameter_value = BufferDepth;
      hl_regs_pkg::RegDrainPeriod:   parameter_value = DrainPeriod;
      hl_regs_pkg::RegFifoDepth:     parameter_value = FifoDepth;
      default:                       parameter_value = '0;
    endcase
  end

  logic                     watching;      // the block is enabled and not frozen
  logic                     range_on;      // the range filter applies
  logic [RetireWidth-1:0]   passes;        // the range filter lets this lane's branch through
  logic [RetireWidth-1:0]   accepted;      // a branch goes to the detector
  logic [RetireWidth-1:0]   accepted_q;    // one went in the previous cycle: count it
  logic                     clear;         // a pulse: empty the detector
  logic                     clearing;      // the detector is emptying itself
  logic                     idle;          // every branch so far has had its effect
  logic                     hot;           // a pulse: an estimate has crossed the threshold
  logic [RetireWidth-1:0]   formed;        // a bit pulses for each path finished
  logic [EventBits-1:0]     dropped;       // and for each path or branch lost
  logic                     read_valid;    // SELECT asks the table for an entry
  logic                     read_ready;    // the table takes that request
  logic                     entry_valid;   // the entry_* signals and scale hold the answer
  logic                     entry_folded;  // the entry's signature is a CRC
  logic                     record_valid;  // the FIFO offers the record on stream_data_o
  logic                     record_ready;  // the stream or the driver takes it
  logic                     record_lost;   // a pulse for each record that found the FIFO full
  logic                     filling;       // the FIFO is at least half full
  logic [PcBits-1:0]        first;         // the lowest address in the range
  logic [PcBits-1:0]        last;          // the highest
  logic [5:0]               threshold;     // log2 of the estimate that sets HOT
  logic [SetBits-1:0]       read_set;
  logic [WayBits-1:0]       read_way;
  logic [HeadBits-1:0]      entry_head;
  logic [SignatureBits-1:0] entry_signature;
  logic [CounterBits-1:0]   entry_count;
  logic [4:0]               scale;         // an estimate is entry_count << scale

  logic [3:0]               ignored_modes;  // a bit for each privilege mode
  logic                     asked_flush;    // a pulse: software flushes
  logic                     hot_valid;      // the hot_* signals hold the oldest newly hot entry
  logic                     hot_ready;      // software takes it
  logic                     hot_lost;       // a pulse for each that found the FIFO full
  logic                     hot_folded;
  logic [HeadBits-1:0]      hot_head;
  logic [SignatureBits-1:0] hot_signature;
  logic [SetBits-1:0]       hot_set;
  logic [WayBits-1:0]       hot_way;
  logic                     forget_valid;   // FORGET asks the table to free an entry
  logic                     forget_ready;   // it does so

  hl_registers #(
    .PcBits(PcBits), .Sets(Sets), .Ways(Ways), .Lanes(EventBits), .Drains(DrainPeriod > 0),
    .RecordBits(RecordBits), .HasHotFifo(HotDepth > 0), .Multitasks(Multitasking != 0)
  ) u_registers (
    .clk_i, .rst_ni, .start_i(start), .write_i(write), .word_i(word), .data_i(write_data),
    .all_bytes_i(all_bytes), .done_o(done), .error_o(error), .data_o(read_data), .irq_o,
    .parameter_i(parameter_value), .range_on_o(range_on), .first_o(first), .last_o(last),
    .watching_o(watching), .clear_o(clear), .threshold_o(threshold), .idle_i(idle && !clearing),
    .hot_i(hot), .branch_i(EventBits'(accepted_q)), .path_i(EventBits'(formed)), .drop_i(dropped),
    .read_valid_o(read_valid), .read_ready_i(read_ready), .read_set_o(read_set),
    .read_way_o(read_way), .entry_valid_i(entry_valid), .entry_head_i(64'(entry_head)),
    .entry_signature_i(64'(entry_signature)), .entry_folded_i(entry_folded),
    .entry_count_i(64'(entry_count)), .scale_i(scale), .record_valid_i(record_valid),
    .record_ready_o(record_ready), .record_i(stream_data_o), .record_lost_i(record_lost),
    .filling_i(filling), .stream_valid_o, .stream_ready_i,
    .ignored_modes_o(ignored_modes), .flush_o(asked_flush), .hot_valid_i(hot_valid),
    .hot_ready_o(hot_ready), .hot_head_i(64'(hot_head)), .hot_signature_i(64'(hot_signature)),
    .hot_folded_i(hot_folded), .hot_set_i(hot_set), .hot_way_i(hot_way), .hot_lost_i(hot_lost),
    .forget_valid_o(forget_valid), .forget_ready_i(forget_ready)
  );

  // ---- The filter by privilege mode
  logic [RetireWidth-1:0] in_mode;  // it lets this lane's branch through
  logic                   flush;    // the open path and the stack are void

  if (Multitasking != 0) begin : g_modes
    logic [RetireWidth-1:0] arrives;  // the lane of the trace port has an instruction

    for (genvar i = 0; i < RetireWidth; i++) begin : g_lane
      assign arrives[i] = Adapter == hl_block_pkg::AdapterRvfi
                              ? rvfi_valid_i[i] : etrace_iretire_i[RetireBits*i+:RetireBits] != '0;
    end

    hl_mode_filter #(
      .RetireWidth(RetireWidth), .Held(Adapter != hl_block_pkg::AdapterNone)
    ) u_mode_filter (
      .clk_i, .ignored_i(ignored_modes), .arrives_i(arrives), .mode_i, .kind_i(branch_kind),
      .passes_o(in_mode)
    );
  end else begin : g_all_modes
    logic unused;
    assign unused  = ^ignored_modes;
    assign in_mode = '1;
  end

  assign flush = flush_i || branch_lost || asked_flush;

  // ---- The detector. It is flushed while the block is not watching, so no path spans the gap.
  for (genvar i = 0; i < RetireWidth; i++) begin : g_range
    hl_range #(.PcBits(PcBits)) u_range (
      .range_on_i(range_on), .first_i(first), .last_i(last), .kind_i(branch_kind[4*i+:4]),
      .pc_i(branch_pc[PcBits*i+:PcBits]), .passes_o(passes[i])
    );
  end

  assign accepted = watching ? branch_valid & in_mode & passes : '0;

  always_ff @(posedge clk_i) accepted_q <= clear ? '0 : accepted;

  hl_detector #(
    .PcBits(PcBits), .Entries(Entries), .Ways(Ways), .Policy(Policy), .Hash(Hash), .Weight(Weight),
    .Scope(Scope), .CutPaths(CutPaths),
    .ClosedOnly(ClosedOnly), .AddressBits(AddressBits), .SignatureBits(SignatureBits),
    .KeyBits(KeyBits), .CounterBits(CounterBits), .StackDepth(StackDepth), .ReturnBits(ReturnBits),
    .FilterEntries(FilterEntries), .FilterBits(FilterBits), .Ageing(Ageing), .Seed(Seed),
    .RetireWidth(RetireWidth), .BufferDepth(BufferDepth), .QueueDepth(QueueDepth),
    .UpdateCycles(UpdateCycles), .DrainPeriod(DrainPeriod), .FifoDepth(FifoDepth),
    .HotDepth(HotDepth)
  ) u_detector (
    .clk_i, .rst_ni, .flush_i(flush || !watching), .clear_i(clear),
    .clearing_o(clearing),
    .branch_valid_i(accepted), .branch_kind_i(branch_kind), .branch_pc_i(branch_pc),
    .branch_next_i(branch_next), .branch_insns_i(branch_insns),
    .read_valid_i(read_valid), .read_ready_o(read_ready),
    .read_set_i(read_set), .read_way_i(read_way), .entry_valid_o(entry_valid),
    .entry_head_o(entry_head), .entry_signature_o(entry_signature), .entry_folded_o(entry_folded),
    .entry_count_o(entry_count), .scale_o(scale), .threshold_i(threshold), .hot_o(hot),
    .formed_o(formed), .dropped_o(dropped), .idle_o(idle), .record_valid_o(record_valid),
    .record_ready_i(record_ready), .record_o(stream_data_o), .record_lost_o(record_lost),
    .filling_o(filling), .hot_valid_o(hot_valid), .hot_ready_i(hot_ready), .hot_head_o(hot_head),
    .hot_signature_o(hot_signature), .hot_folded_o(hot_folded), .hot_set_o(hot_set),
    .hot_way_o(hot_way), .hot_lost_o(hot_lost), .forget_valid_i(forget_valid),
    .forget_ready_o(forget_ready)
  );

`ifdef HL_LOGGER
  hl_logger #(.PcBits(PcBits), .RetireWidth(RetireWidth)) u_logger (
    .clk_i, .rst_ni, .watching_i(watching), .flush_i(flush), .clear_i(clear),
    .valid_i(branch_valid & in_mode), .kind_i(branch_kind), .pc_i(branch_pc),
    .next_i(branch_next), .insns_i(branch_insns)
  );
`endif
endmodule
