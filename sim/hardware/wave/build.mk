# `wave` compiles these with the RTL when it runs.
all: $(addprefix $(HOME_DIR)/wave/,hl_held.sv hl_notes.sv fst_reader.h tracer.h tracer.cpp)

$(HOME_DIR)/wave/%: sim/hardware/wave/%
	install -D -m 644 $< $@
