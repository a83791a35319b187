// An SPI flash that knows only READ, with +flash=FILE at 1 MB.
module flash_model (
  input  logic select_ni,
  input  logic clock_i,
  input  logic data_i,
  output logic data_o
);
  localparam int Megabyte = 1 << 20;

  logic [7:0]  bytes[Megabyte];
  logic [31:0] command;
  int          clocks = 0;  // since it was selected
  string       path;
  int          file;

  initial begin
    if ($value$plusargs("flash=%s", path)) file = $fopen(path, "rb");
    if (file == 0) $fatal(1, "name a file that can be read, with +flash=FILE");
    void'($fread(bytes, file));
  end

  always @(posedge clock_i or posedge select_ni) begin
    clocks <= select_ni ? 0 : clocks + 1;
    if (clocks < 32) command <= {command[30:0], data_i};
  end

  always @(negedge clock_i) begin
    if (!select_ni && clocks >= 32) begin
      if (command[31:20] != 12'h031) $fatal(1, "the flash got the command 0x%h", command);
      data_o <= bytes[command[19:0]+20'((clocks-32)/8)][7-clocks%8];
    end
  end
endmodule
