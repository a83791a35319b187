// An AXI4-Lite subordinate in front of hl_registers. One transfer at a time; reads and writes take
// turns. A write is accepted once both its address and its data are there. All outputs are
// registered.
module hl_axi_lite (
  input  logic        clk_i,
  input  logic        rst_ni,
  input  logic        awvalid_i,
  output logic        awready_o,
  input  logic [7:2]  awaddr_i,
  input  logic        wvalid_i,
  output logic        wready_o,
  input  logic [31:0] wdata_i,
  input  logic [3:0]  wstrb_i,
  output logic        bvalid_o,
  input  logic        bready_i,
  output logic [1:0]  bresp_o,
  input  logic        arvalid_i,
  output logic        arready_o,
  input  logic [7:2]  araddr_i,
  output logic        rvalid_o,
  input  logic        rready_i,
  output logic [31:0] rdata_o,
  output logic [1:0]  rresp_o,
  // hl_registers says how these work.
  output logic        start_o,
  output logic        write_o,
  output logic [5:0]  word_o,
  output logic [31:0] data_o,
  output logic        whole_o,
  input  logic        done_i,
  input  logic        error_i,
  input  logic [31:0] data_i
);
  logic busy_q, writes, starts;

  assign writes = awvalid_i && wvalid_i && !(arvalid_i && write_o);
  assign starts = !busy_q && (writes || arvalid_i);

  always_ff @(posedge clk_i) begin
    busy_q    <= starts || (busy_q && !(bvalid_o && bready_i) && !(rvalid_o && rready_i));
    start_o   <= starts;
    awready_o <= starts && writes;
    arready_o <= starts && !writes;
    bvalid_o  <= (done_i && write_o) || (bvalid_o && !bready_i);
    rvalid_o  <= (done_i && !write_o) || (rvalid_o && !rready_i);
    if (starts) write_o <= writes;
    if (!busy_q) {word_o, data_o, whole_o} <= {writes ? awaddr_i : araddr_i, wdata_i, &wstrb_i};
    if (!rst_ni) {busy_q, start_o, write_o, awready_o, arready_o, bvalid_o, rvalid_o} <= '0;
  end

  assign wready_o = awready_o;
  assign bresp_o  = {error_i, 1'b0};  // SLVERR or OKAY
  assign rresp_o  = {error_i, 1'b0};
  assign rdata_o  = data_i;
endmodule
