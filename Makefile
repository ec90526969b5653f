GOLANGCI_LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
TESTFLAGS ?=
BENCHFLAGS ?=
TRIALFLAGS ?=
FUZZTIME ?= 30s
# These start first, so that none is left to run alone at the end.
SLOWEST_TESTS := ./internal/e2e ./store ./internal/runner ./cmd/dqstudio

.PHONY: help build run test lint generate verify bench app dist trials fuzz

help: ## List the targets
	@sed -n 's/^\([a-z]*\):.*## /\1\t/p' Makefile

build: ## Write bin/dqstudio
	go build -o bin/dqstudio ./cmd/dqstudio

run: build ## Start the demo
	bin/dqstudio serve --demo

app: ## Write the source of the Databricks App to dist/app
	rm -rf dist/app
	go run ./deploy dist/app
	cp LICENSE NOTICE THIRD_PARTY_NOTICES.txt dist/app

dist: ## Write a release archive for this platform, and its checksum, to dist
	rm -rf dist/dqstudio*
	go build -trimpath -ldflags='-s -w' -o dist/dqstudio/ ./cmd/dqstudio
	cp -R README.md CHANGELOG.md CONTRIBUTING.md LICENSE NOTICE THIRD_PARTY_NOTICES.txt docs dist/dqstudio
	cd dist && name=dqstudio-$$(dqstudio/dqstudio --version | cut -d' ' -f2)-$$(go env GOOS)-$$(go env GOARCH) && \
		mv dqstudio $$name && tar -czf $$name.tar.gz $$name && rm -r $$name && \
		$$(command -v sha256sum || echo shasum -a 256) $$name.tar.gz | tee $$name.tar.gz.sha256

test: ## Run the tests. Those that need Postgres, Chromium or Spark are skipped without them
	go test -count=1 -timeout 20m $(TESTFLAGS) $(SLOWEST_TESTS) ./...

lint: ## Run go vet and golangci-lint, and check the build without cgo
	go vet ./...
	CGO_ENABLED=0 go vet ./...
	go run $(GOLANGCI_LINT) run ./...

generate: ## Write the Go code of the pages, and the generated docs
	go tool templ fmt views
	go tool templ generate -path views
	go generate ./...

verify: generate ## Fail if generated files or go.mod are not current
	go mod tidy -diff
	@test -z "$$(git status --porcelain)" || { git status --short; echo "Run make generate, and commit the result."; exit 1; }

bench: build ## Time the engine, contracts and schemas beside their peers, then every page on a large workspace
	go run ./bench $(BENCHFLAGS)
	go run ./bench/contracts
	go run ./bench/schemas
	go run ./bench/workspace
	go test ./cmd/dqstudio -run '^$$' -bench . -benchtime 3x
	go test ./handlers -run '^$$' -bench . -benchtime 30x

trials: build ## Put the program under load, through faults and past its limits
	go run ./bench/trials $(TRIALFLAGS)
	go run ./bench/limits bin/dqstudio

fuzz: ## Fuzz each parser for FUZZTIME
	for target in $$(go test ./internal/fuzz -list ^Fuzz | grep ^Fuzz); do \
		go test ./internal/fuzz -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 10x || exit; \
	done
