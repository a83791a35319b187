// For simulation only: writes the branches that the block watches, as text for `hotloop import`.
// hl_block has one if HL_LOGGER is defined. The file is branches.txt, or what +hl_log=FILE names.
//
// The file holds what the block has counted: nothing while it is disabled or frozen, and nothing
// from before the latest clear or reset. Where the block forgets its open paths there is a gap.
// Ignored privilege modes are left out. The address range is not applied, since `decode` does that.
`ifdef HL_LOGGER
module hl_logger #(
  parameter int PcBits      = 32,
  parameter int RetireWidth = 1
) (
  input logic                          clk_i,
  input logic                          rst_ni,
  input logic                          watching_i,  // the block is enabled and not frozen
  input logic                          flush_i,     // it forgets its open paths, before these lanes
  input logic                          clear_i,     // it empties its table, and ignores these lanes
  // Branches, as hl_detector takes them: the oldest is in the lowest lane.
  input logic [RetireWidth-1:0]        valid_i,
  input logic [RetireWidth*4-1:0]      kind_i,
  input logic [RetireWidth*PcBits-1:0] pc_i,
  input logic [RetireWidth*PcBits-1:0] next_i,
  input logic [RetireWidth*32-1:0]     insns_i
);
  function automatic string name_of(input logic [3:0] kind);
    case (kind)
      hl_pkg::KindTaken:    return "taken";
      hl_pkg::KindNotTaken: return "not-taken";
      hl_pkg::KindJump:     return "jump";
      hl_pkg::KindIjump:    return "ijump";
      hl_pkg::KindCall:     return "call";
      hl_pkg::KindIcall:    return "icall";
      hl_pkg::KindRet:      return "ret";
      hl_pkg::KindTrap:     return "trap";
      hl_pkg::KindTrapRet:  return "trap-ret";
      default:              return $sformatf("kind-%0d", kind);
    endcase
  endfunction

  string path;
  int    file;
  logic  written;  // the file has a branch
  logic  broken;   // there is a gap after the latest one

  // verilator lint_off BLKSEQ
  task automatic begin_file;
    file = $fopen(path, "w");
    if (file == 0) $fatal(1, "hl_logger: cannot write %s", path);
    $fdisplay(file, "# thread pc kind next insns");
    {written, broken} = '0;
  endtask

  initial begin
    if (!$value$plusargs("hl_log=%s", path)) path = "branches.txt";
    begin_file();
  end

  always @(posedge clk_i) begin
    if (flush_i || !watching_i) broken = written;
    if (!rst_ni || clear_i) begin
      if (written) $fclose(file);
      if (written) begin_file();
    end else if (watching_i) begin
      for (int i = 0; i < RetireWidth; i++) begin
        if (valid_i[i]) begin
          if (broken) $fdisplay(file, "# gap");
          $fdisplay(file, "1 0x%0h %s 0x%0h %0d", pc_i[PcBits*i+:PcBits], name_of(kind_i[4*i+:4]),
                    next_i[PcBits*i+:PcBits], insns_i[32*i+:32]);
          {written, broken} = 2'b10;
        end
      end
    end
  end
  // verilator lint_on BLKSEQ

  final $fclose(file);
endmodule
`endif
