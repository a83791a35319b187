// Carries one field of each path through the table's stages, and round again for a replay.
// If paths are spaced so that only one is ever inside, one register serves as all three stages.
module hl_ring #(
  parameter int Width  = 8,
  parameter bit Spaced = 0
) (
  input  logic             clk_i,
  input  logic             taken_i,     // a path enters
  input  logic             running_i,
  input  logic             sweeping_i,  // if neither this nor running, it is a replay
  input  logic             zero_i,      // update_o becomes 0
  input  logic [Width-1:0] data_i,
  output logic [Width-1:0] match_o,
  output logic [Width-1:0] update_o,
  output logic [Width-1:0] done_o
);
  if (Spaced) begin : g_one
    logic unused;
    assign unused             = running_i ^ sweeping_i;
    assign {update_o, done_o} = {2{match_o}};

    always_ff @(posedge clk_i) begin
      if (zero_i) match_o <= '0;
      else if (taken_i) match_o <= data_i;
    end
  end else begin : g_three
    logic unused;
    assign unused = taken_i;

    always_ff @(posedge clk_i) begin
      if (!sweeping_i) begin
        {match_o, update_o, done_o} <= {running_i ? data_i : done_o, match_o, update_o};
      end
      if (zero_i) update_o <= '0;
    end
  end
endmodule
