// Values of hl_block's own parameters.
package hl_block_pkg;
  // Adapter: which ports bring the processor's branches.
  localparam int AdapterRvfi = 0;
  localparam int AdapterEtrace = 1;
  localparam int AdapterNone = 2;

  // Bus: which ports reach the registers.
  localparam int BusAxiLite = 0;
  localparam int BusWishbone = 1;
endpackage
