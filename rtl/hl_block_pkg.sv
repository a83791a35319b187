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

// These ports of hl_block may be left out of an instance that has no use for them. Verilator alone
// would stop at that.
`ifdef VERILATOR
`verilator_config
lint_off -rule PINMISSING -file "*" -match "*missing pin: 'stream_valid_o'*"
lint_off -rule PINMISSING -file "*" -match "*missing pin: 'stream_ready_i'*"
lint_off -rule PINMISSING -file "*" -match "*missing pin: 'stream_data_o'*"
lint_off -rule PINMISSING -file "*" -match "*missing pin: 'mode_i'*"
`verilog
`endif
