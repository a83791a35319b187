# Builds firmware.elf, and from it firmware.bin for RAM and flash.bin for a board's flash. SOURCES are
# compiled afresh every time, so that no change to a header or a flag can be missed.

# COMPILER and FLAGS apply to SOURCES alone. GCC builds the rest and links, so that two builds of a
# program differ in nothing else.
TARGET = -march=$(ARCH) -mabi=ilp32 -g -ffunction-sections -fdata-sections \
    -isystem firmware/libc -I firmware -I ../driver
GCC_ONLY := -misa-spec=2.2
FOR_COMPILER = $(if $(findstring clang,$(COMPILER)),--target=riscv32-unknown-elf,$(GCC_ONLY))
GCC = $(CROSS)gcc $(GCC_ONLY) $(TARGET) -nostdlib

# The library's own names are weak, so a program may bring its own memcpy or rand. Those that it
# needs are not: a weak reference takes nothing from libgcc, and becomes a call to address 0.
$(OUT)/runtime.o: $(wildcard firmware/*.[Sh] firmware/runtime.c firmware/libc/* ../driver/*) \
                  $(OUT)/hardware.txt
	$(call need,$(CROSS)gcc,gcc-riscv64-unknown-elf)
	$(GCC) -Os -ffreestanding -r firmware/start.S firmware/runtime.c firmware/libc/*.c \
	    ../driver/*.c -o $@
	$(CROSS)objcopy $$($(CROSS)nm --defined-only --extern-only $@ | sed 's/.* /-W /') $@

# The shell looks for SOURCES, and not make, so that any of their paths may have spaces.
LOOK_IN = $(if $(filter file,$(origin SOURCES)),,"$$START") .
INCLUDES = $(patsubst -I%,-I"$$START"/%,$(filter-out -I/% -I,$(filter -I%,$(FLAGS))))

firmware: $(OUT)/runtime.o
	rm -rf $(OUT)/objects $(OUT)/firmware.* $(OUT)/flash.bin $(OUT)/console.log $(OUT)/exact.hlt
	mkdir $(OUT)/objects
	set -f; patterns=($(SOURCES)); set +f; IFS=; \
	for pattern in "$${patterns[@]}"; do \
	    for folder in $(LOOK_IN); do \
	        [[ $$pattern == /* || $$folder == . ]] && found=($$pattern) || found=("$$folder"/$$pattern); \
	        [ ! -e "$$found" ] || break; \
	    done; \
	    [ -e "$$found" ] || { echo "SOURCES: there is no file $$pattern" >&2; exit 1; }; \
	    for source in "$${found[@]}"; do \
	        $(COMPILER) $(FOR_COMPILER) $(INCLUDES) $(TARGET) $(FLAGS) -c "$$source" \
	            -o $(OUT)/objects/$$((++count)).o; \
	    done; \
	done
	$(GCC) -Wl,--gc-sections,--no-warn-rwx-segments \
	    -Wl,--defsym=RAM_BYTES=$(RAM_KB)K,--defsym=STACK_BYTES=$(STACK_KB)K \
	    -Wl,--defsym=HAS_ROM=$(if $(HAS_FLASH),1,0) $< $(OUT)/objects/*.o -lgcc \
	    -T firmware/link.ld -o $(OUT)/firmware.elf
	end=$$($(CROSS)nm $(OUT)/firmware.elf | sed -n 's/ . bss_end$$//p'); \
	bytes=$$((0x$$end - 0x80000000)); \
	if ((bytes > $(RAM_KB) * 1024)); then \
	    echo "The firmware does not fit: with its stack of $(STACK_KB) KB it needs" \
	        "$$(((bytes + 1023) / 1024)) KB, and there are $(RAM_KB)." \
	        "$(if $(BOARD),Shrink it,Raise RAM_KB), or lower STACK_KB." >&2; \
	    exit 1; \
	fi; \
	echo "The firmware and its stack take $$bytes of $$(($(RAM_KB) * 1024)) bytes of RAM."
	$(CROSS)objcopy -O binary $(if $(HAS_FLASH),-j .stack -j .data) $(OUT)/firmware.elf \
	    $(OUT)/firmware.bin
	$(if $(HAS_FLASH),$(CROSS)objcopy -O binary -R .stack -R .data $(OUT)/firmware.elf $(OUT)/flash.bin)
