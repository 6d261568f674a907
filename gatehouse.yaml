# gatehouse gates itself. A gate gets no engine socket, so the tests that need an engine skip here,
# and the workflow runs them in a job of its own.
x-go: &go
  image: golang:1.26-bookworm
  network: none
  caches: [{volume: go-modules, path: ~/go}, {volume: go-build, path: ~/.cache/go-build}]
  env: {GOPATH: /home/gatehouse/go, GOFLAGS: -buildvcs=false}
x-download: &download {run: go mod download, network: bridge}

suites:
  gates:
    - name: unit-vet
      preamble: *download
      command: {<<: *go, run: go vet ./...}

    - name: unit
      preamble: *download
      command:
        <<: *go
        run: |
          mkdir -p out
          go test -count=1 -json ./... >out/go-test.json
      results_from: out
      min_tests: 300

# There is no min_coverage, since the tests that reach the engine's code do not run in a gate.
change:
  code: [cmd, container, gates, internal, releasenotes]
  tests: ["**/*_test.go", "**/testdata", internal/testbed]
  guard: true

selftests:
  - id: vet-notices-a-wrong-format
    product:
      files:
        - name: internal/version/wrong.go
          text: |
            package version

            import "fmt"

            func Wrong() string { return fmt.Sprintf("%d", "text") }
    expect:
      - {step: unit-vet, verdict: failed, properties: [{name: reason, eq: nonzero_exit}]}

  - id: a-failing-test-is-red
    product:
      files:
        - name: internal/version/wrong_test.go
          text: |
            package version

            import "testing"

            func TestWrong(t *testing.T) { t.Fatal("on purpose") }
    expect:
      - {step: unit, verdict: failed, properties: [{name: counts.failed, eq: 1}]}
