LIBRARY_SOURCES += $(wildcard models/*.c models/*/*.c)
