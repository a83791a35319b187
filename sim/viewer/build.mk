# The viewer's page is the one part that needs Node, so plain `make` leaves it out.
PAGE_SOURCES := $(shell find sim/viewer/page -type f)
NODE_MODULES := node_modules/.package-lock.json
SCRIPT_FILES := eslint.config.js sim/viewer/bundle.js sim/viewer/page tests/sim/viewer

.PHONY: viewer lint-viewer format-viewer
viewer: $(HOME_DIR)/viewer/page.js

$(HOME_DIR)/viewer/page.js: $(PAGE_SOURCES) sim/viewer/bundle.js $(NODE_MODULES)
	node sim/viewer/bundle.js $(@D)

$(NODE_MODULES): package-lock.json
	@scripts/install-packages viewer
	npm ci --loglevel=error
	@touch $@

lint-now: lint-viewer
lint-viewer: $(NODE_MODULES)
	node_modules/.bin/tsc
	node_modules/.bin/eslint --max-warnings 0 $(SCRIPT_FILES)
	node_modules/.bin/prettier --log-level warn --check $(SCRIPT_FILES)

format-viewer: $(NODE_MODULES)
	node_modules/.bin/prettier --log-level warn --write $(SCRIPT_FILES)
