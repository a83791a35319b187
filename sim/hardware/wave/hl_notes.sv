// What the trace knows about a branch and the hardware does not. It is bound into the detector for
// waveforms only, and tracer.cpp sets its variables.
module hl_notes;
  logic [63:0] branch  /*verilator public_flat_rw*/;  // its number in the trace
  logic [31:0] thread  /*verilator public_flat_rw*/;
  logic [31:0] func    /*verilator public_flat_rw*/;  // a number that the filters name
endmodule

bind hl_detector hl_notes u_notes ();
