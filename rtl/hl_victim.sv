// Picks the way that a new path would replace: the first of those with the least count.
// Combinational.
//
// All pairs are compared at once, and each comparison rules one of its two ways out. With counts of
// 5, 2, 2 and 7, only way 1 is never ruled out. That takes more comparators than a tree, but the
// table's one-cycle loop passes through only one of them.
module hl_victim #(
  parameter int Ways        = 4,
  parameter int CounterBits = 16
) (
  input  logic [Ways*CounterBits-1:0] counts_i,  // way 0 in the low bits
  output logic [Ways-1:0]             victim_o   // one-hot
);
  // The borrow is one carry chain. For `<`, Yosys may swap the sides and add a test for equality.
  function automatic logic less(input logic [CounterBits-1:0] x, input logic [CounterBits-1:0] y);
    less = 1'(({1'b0, x} - {1'b0, y}) >> CounterBits);
  endfunction

  always_comb begin
    victim_o = '1;
    for (int a = 0; a < Ways; a++) begin
      for (int b = a + 1; b < Ways; b++) begin
        if (less(counts_i[b*CounterBits+:CounterBits], counts_i[a*CounterBits+:CounterBits]))
          victim_o[a] = 1'b0;
        else victim_o[b] = 1'b0;
      end
    end
  end
endmodule
