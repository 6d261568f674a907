name: {{.Name}}

on:
  pull_request:
  merge_group:
  push:
    branches: [{{yaml .Branch}}] # its cache serves every pull request

permissions:
  contents: read

jobs:
  gates:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # the change and the release notes are checked against the history
          persist-credentials: false # or the tests could read the token
{{- if .HasSubmodules}}
          submodules: recursive
{{- end}}
{{- if .UsesLFS}}
          lfs: true
{{- end}}
      - uses: actions/cache/restore@v5 # passes and downloads, from one run to the next
        with:
          path: .gatehouse-cache
          key: {{.Name}}-run-{{expr "github.run_id"}}-{{expr "github.run_attempt"}}
          restore-keys: {{.Name}}-run-
      - uses: gatehouse-ci/gatehouse@{{with .Release}}{{.}}{{else}}main # better, a release's tag{{end}}
        with:
          jobs: 4
          cache-dir: .gatehouse-cache
{{- if and (ne .Manifest "gatehouse.yaml") (ne .Manifest "gatehouse.yml")}}
          manifest: {{yaml .Manifest}}
{{- end}}
      - uses: actions/cache/save@v5
        if: always() # a red run has passes and downloads too
        with:
          path: .gatehouse-cache
          key: {{.Name}}-run-{{expr "github.run_id"}}-{{expr "github.run_attempt"}}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: reports
          path: {{yaml .Reports}}
