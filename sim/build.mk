# A folder of sim/ that holds C for something other than the library has a build.mk that says so.
PROGRAM_SOURCES += $(wildcard sim/cli/*.c sim/cli/*/*.c)
LIBRARY_SOURCES += $(filter-out sim/cli/%,$(wildcard sim/*/*.c sim/*/*/*.c))
include $(sort $(wildcard sim/*/build.mk sim/*/*/build.mk))
