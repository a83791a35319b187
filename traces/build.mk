LIBRARY_SOURCES += $(wildcard $(addprefix traces/,format/*.c import/*.c symbols/*.c recorder/*.c))
