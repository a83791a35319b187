# make install [PREFIX=DIR] [DESTDIR=DIR], and make deb. Nothing installed holds the prefix's name.
PREFIX ?= /usr/local
export PREFIX DESTDIR

.PHONY: install deb
install: all viewer
	@packaging/install $(BUILD) "$$DESTDIR$$PREFIX"

deb:
	@scripts/install-packages deb
	@$(MAKE) --silent $(JOBS) all viewer
	@packaging/deb $(BUILD)
