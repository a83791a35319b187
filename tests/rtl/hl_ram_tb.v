// Prints three reads of word 0: beside a write to word 1, during a write to itself, and after that.
module hl_ram_tb;
  reg clk = 0, write_addr;
  reg [7:0] write_data;
  wire [7:0] read_data;

  hl_ram #(.Width(8), .Depth(2)) u_ram (
    .clk_i(clk), .write_i(1'b1), .write_addr_i(write_addr), .write_data_i(write_data),
    .read_addr_i(1'b0), .read_data_o(read_data)
  );

  task write(input addr, input [7:0] data, input shown);
    begin
      {write_addr, write_data} = {addr, data};
      #1 clk = 1;
      #1 clk = 0;
      if (shown) $display("%h", read_data);
    end
  endtask

  initial begin
    write(0, 8'ha1, 0);
    write(1, 8'h11, 1);
    write(0, 8'hb2, 1);
    write(1, 8'h22, 1);
  end
endmodule
