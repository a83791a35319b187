# Builds everything into build/. Each folder's build.mk adds its own sources and rules.
#
#   make            build/hotloop and the recorder; installs nothing
#   make viewer     the page that `view` and `report` show; needs Node
#   make demo       record and score a real program    (installs missing packages)
#   make test       small cases for every real tool    (installs missing packages)
#   make test-quick the suites that take a minute      (installs missing packages)
#   make test-full  adds the big matrices and seeds    (installs missing packages)
#   make lint       formatters, linters, strict warnings
#   make install    into PREFIX, /usr/local unless given
#   make deb        a Debian package, in build/
#   make bench      scores, speed and size on nine real programs

VERSION := 0.1.0
BUILD := build
# What the program needs at run time; common/locate.c finds it relative to the executable.
HOME_DIR := $(BUILD)/lib/hotloop

LIBRARIES := libzstd libxxhash libdw libelf libmd libarchive zlib jansson sqlite3 otf2 libmicrohttpd \
             icu-uc
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wvla -Wundef \
            -Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings
CFLAGS ?= -O2 -g
HL_CFLAGS := -std=c11 -pthread -I. -D_GNU_SOURCE -DHL_VERSION='"$(VERSION)"' $(WARNINGS)
HL_LIBS = $(shell pkg-config --silence-errors --libs $(LIBRARIES)) -liberty -ldl -lm -pthread
SANITIZE := -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean
all: $(BUILD)/hotloop

LIBRARY_SOURCES :=
PROGRAM_SOURCES :=
include $(addsuffix /build.mk,common traces models rtl sim tests scripts packaging)

# $(call variant,DIR,FLAGS) builds the library and the program under DIR.
define variant
$(1)/obj/%.o: %.c Makefile
	@mkdir -p $$(@D)
	$$(CC) $$(HL_CFLAGS) $$(CPPFLAGS) $$(CFLAGS) $(2) -MMD -MP -c $$< -o $$@

$(1)/libhotloop.a: $$(LIBRARY_SOURCES:%.c=$(1)/obj/%.o)
	rm -f $$@ && $$(AR) rcs $$@ $$^

$(1)/hotloop: $$(PROGRAM_SOURCES:%.c=$(1)/obj/%.o) $(1)/libhotloop.a
	$$(CC) $$(CFLAGS) $(2) $$(LDFLAGS) $$^ $$(HL_LIBS) -o $$@
endef
$(eval $(call variant,$(BUILD),))
$(eval $(call variant,$(BUILD)/san,$$(SANITIZE)))

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD) -name '*.d' -not -path '*/cache/*' 2>/dev/null)
