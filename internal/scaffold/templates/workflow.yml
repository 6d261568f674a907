name: {{.Name}}

on:
  pull_request:
  push:
    branches: [{{yaml .Branch}}]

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
      - uses: actions/cache@v5 # the gates' caches, from one run to the next
        with:
          path: .gatehouse-cache
          key: {{.Name}}-run-{{expr "github.run_id"}}-{{expr "github.run_attempt"}}
          restore-keys: {{.Name}}-run-
      - uses: gatehouse-ci/gatehouse@main # better, a commit's id
        with:
          cache-dir: .gatehouse-cache
{{- if and (ne .Manifest "gatehouse.yaml") (ne .Manifest "gatehouse.yml")}}
          manifest: {{yaml .Manifest}}
{{- end}}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: reports
          path: {{yaml .Reports}}
