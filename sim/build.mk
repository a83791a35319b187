PROGRAM_SOURCES += $(wildcard sim/cli/*.c sim/cli/*/*.c)
LIBRARY_SOURCES += $(filter-out sim/cli/%,$(wildcard sim/*/*.c))
include sim/handoff/build.mk
include sim/races/build.mk
include sim/systemc/build.mk
include sim/viewer/build.mk
include sim/wave/build.mk
include sim/diagnosis/build.mk
