LIBRARY_SOURCES += $(wildcard common/*.c)
