// Each adapter with hl_mode_filter. Here an instruction's mode is bits 5:4 of its address, so a
// branch that comes out shows what its mode was, however long the adapter has held it.
module hl_modes_proof #(
  parameter int RetireWidth = 1,
  parameter bit Etrace      = 0
) (
  input logic                      clk_i,
  input logic                      rst_ni,
  input logic [3:0]                ignored,
  input logic [RetireWidth-1:0]    retires, trap, intr,
  input logic [RetireWidth*4-1:0]  itype,
  input logic [RetireWidth*32-1:0] insn,
  input logic [RetireWidth*16-1:0] address, next
);
  logic [RetireWidth-1:0]    valid, passes;
  logic [RetireWidth*2-1:0]  mode;
  logic [RetireWidth*4-1:0]  kind;
  logic [RetireWidth*16-1:0] pc;

  if (Etrace) begin : g_etrace
    hl_etrace #(.PcBits(16), .RetireWidth(RetireWidth)) u_adapter (
      .clk_i, .rst_ni, .itype_i(itype), .iaddr_i(address), .iretire_i(retires), .ilastsize_i(trap),
      .valid_o(valid), .kind_o(kind), .pc_o(pc)
    );
  end else begin : g_rvfi
    hl_rvfi #(.PcBits(16), .RetireWidth(RetireWidth)) u_adapter (
      .clk_i, .rst_ni, .rvfi_valid_i(retires), .rvfi_insn_i(insn), .rvfi_trap_i(trap),
      .rvfi_intr_i(intr), .rvfi_pc_rdata_i(address), .rvfi_pc_wdata_i(next), .valid_o(valid),
      .kind_o(kind), .pc_o(pc)
    );
  end

  hl_mode_filter #(.RetireWidth(RetireWidth)) u_filter (
    .clk_i, .ignored_i(ignored), .arrives_i(retires), .mode_i(mode), .kind_i(kind), .passes_o(passes)
  );

  logic [1:0] age_q = '0;

  always @(posedge clk_i) if (age_q != 3) age_q <= age_q + 1'b1;
  always @* assume (rst_ni == (age_q >= 2));

  for (genvar i = 0; i < RetireWidth; i++) begin : g_lane
    logic is_trap;

    assign mode[2*i+:2] = address[16*i+4+:2];
    assign is_trap = kind[4*i+:4] == hl_pkg::KindTrap || kind[4*i+:4] == hl_pkg::KindTrapRet;

    always @* begin
      if (Etrace && !retires[i]) assume (itype[4*i+:4] <= 2);  // only a trap needs no instruction
      if (rst_ni && valid[i]) begin
        assert (passes[i] == (is_trap || !ignored[pc[16*i+4+:2]]));
        cover (!passes[i]);
      end
    end
  end
endmodule
