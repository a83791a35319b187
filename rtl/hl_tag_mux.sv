// Gives one way's tag: what its RAM returned, unless a recent write has replaced that.
// Combinational. All ways are offered the same tag to write, so one bypass serves them all.
module hl_tag_mux #(
  parameter int Ways    = 4,
  parameter int TagBits = 35,
  parameter int Recent  = 2   // how many writes the RAMs may have missed
) (
  input  logic [Ways-1:0]           way_i,       // one-hot
  input  logic [Ways*TagBits-1:0]   stored_i,    // by way: what its RAM returned
  input  logic [Recent*TagBits-1:0] recent_i,    // the tags of those writes
  input  logic [Ways*Recent-1:0]    replaced_i,  // by way, one-hot: which is its tag; 0 for none
  output logic [TagBits-1:0]        tag_o
);
  logic [Recent-1:0] replaced;  // that of way_i

  always_comb begin
    replaced = '0;
    for (int way = 0; way < Ways; way++) begin
      replaced = replaced | (way_i[way] ? replaced_i[way*Recent+:Recent] : '0);
    end
  end

  hl_mux #(.Width(TagBits), .Inputs(Ways + Recent)) u_mux (
    .select_i({replaced == '0 ? way_i : Ways'(0), replaced}), .words_i({stored_i, recent_i}),
    .word_o(tag_o)
  );
endmodule
