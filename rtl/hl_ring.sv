// The pipeline registers for one field of a path, such as its tag. The field moves one stage in
// each cycle, stands still during a sweep, and goes from the last stage to the first during a
// replay. There is no handshake.
//
//   data_i --> match_o --> update_o --> done_o
//                 ^                       |
//                 +------- replay --------+
module hl_ring #(
  parameter int Width  = 8,
  parameter bit Serial = 0  // one path at a time, so one register serves all three stages
) (
  input  logic             clk_i,
  input  logic             taken_i,     // a path enters the table
  input  logic             running_i,   // the table is neither sweeping nor replaying
  input  logic             sweeping_i,  // it is sweeping; if both are low, it is replaying
  input  logic             zero_i,      // update_o becomes 0
  input  logic [Width-1:0] data_i,      // the field of the path that enters
  output logic [Width-1:0] match_o,     // of the path in the match stage
  output logic [Width-1:0] update_o,    // in the update stage
  output logic [Width-1:0] done_o       // in the done stage
);
  if (Serial) begin : g_one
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
