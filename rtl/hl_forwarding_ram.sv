// A RAM with bypass registers, so that a read sees every write up to and including its own cycle.
// A read takes 1 cycle. It takes a read and a write in every cycle, with no handshake.
//
// A write reaches the RAM itself a cycle late, so write_i may settle at the very end of its cycle:
// it need not then travel to a block RAM, which lies far from the logic. A read made in cycle t
// therefore gets its word from:
//
//   newer_q   if the word was written in cycle t
//   older_q   if in cycle t - 1: that write reaches the RAM just as the read does
//   the RAM   otherwise
module hl_forwarding_ram #(
  parameter  int Width    = 16,
  parameter  int Depth    = 256,
  parameter  bit Forwards = 1,  // 0 makes it a plain hl_ram
  localparam int AddrBits = Depth > 1 ? $clog2(Depth) : 1
) (
`ifdef FORMAL
  output logic [Depth*Width-1:0] f_words_o,  // every word, with the delayed write applied
`endif
  input  logic                clk_i,
  input  logic                write_i,
  input  logic [AddrBits-1:0] write_addr_i,
  input  logic [Width-1:0]    write_data_i,
  input  logic [AddrBits-1:0] read_addr_i,
  output logic [Width-1:0]    read_data_o,
  // For a user that has its own bypass
  output logic [Width-1:0]    stored_o,   // what the RAM itself returns
  output logic [1:0]          replaced_o  // one-hot {older_q, newer_q}: the word is there instead
);
  if (Forwards) begin : g_forwarding
    localparam logic [AddrBits-1:0] EvenBits = AddrBits'({AddrBits{2'b01}});

    // The read's address settles late too. So its cycle compares only pairs of bits, and the next
    // cycle combines the results. Each is in its pair's lower bit; synthesis removes the upper.
    function automatic logic [AddrBits-1:0] differ(input logic [AddrBits-1:0] a, b);
      differ = (a ^ b | (a ^ b) >> 1) & EvenBits;
    endfunction

    logic                write_q;          // there was a write 1 cycle ago
    logic                older_write_q;    // there was one 2 cycles ago
    logic                newer_hit;        // the newer write was to the address being read
    logic                older_hit;        // the older write was
    logic [AddrBits-1:0] newer_differs_q;  // by pair of bits: addr_q is not the read's address
    logic [AddrBits-1:0] older_differs_q;  // the same for the older write
    logic [AddrBits-1:0] addr_q;           // the newer write's address
    logic [Width-1:0]    stored;           // what the RAM itself returns
    logic [Width-1:0]    newer_q;          // the newer write's data
    logic [Width-1:0]    older_q;          // the older write's data

`ifdef FORMAL
    logic [Depth*Width-1:0] f_stored;  // every word of the RAM itself
    for (genvar i = 0; i < Depth; i++) begin : g_proof
      assign f_words_o[i*Width+:Width] =
          write_q && addr_q == i ? newer_q : f_stored[i*Width+:Width];
    end
`endif

    hl_ram #(.Width(Width), .Depth(Depth)) u_ram (
`ifdef FORMAL
      .f_words_o(f_stored),
`endif
      .clk_i, .write_i(write_q), .write_addr_i(addr_q), .write_data_i(newer_q), .read_addr_i,
      .read_data_o(stored)
    );

    always_ff @(posedge clk_i) begin
      {write_q, addr_q, newer_q, older_q} <= {write_i, write_addr_i, write_data_i, newer_q};
      older_write_q   <= write_q;
      newer_differs_q <= differ(write_addr_i, read_addr_i);
      older_differs_q <= differ(addr_q, read_addr_i);
    end

    assign newer_hit   = write_q && newer_differs_q == '0;
    assign older_hit   = older_write_q && older_differs_q == '0;
    assign read_data_o = newer_hit ? newer_q : older_hit ? older_q : stored;
    assign stored_o    = stored;
    assign replaced_o  = {older_hit && !newer_hit, newer_hit};
  end else begin : g_plain
    hl_ram #(.Width(Width), .Depth(Depth)) u_ram (
`ifdef FORMAL
      .f_words_o,
`endif
      .clk_i, .write_i, .write_addr_i, .write_data_i, .read_addr_i, .read_data_o
    );

    assign {stored_o, replaced_o} = {read_data_o, 2'b00};
  end
endmodule
