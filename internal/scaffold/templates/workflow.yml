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
      - uses: gatehouse-ci/gatehouse@main # better, a commit's id
{{- if and (ne .Manifest "gatehouse.yaml") (ne .Manifest "gatehouse.yml")}}
        with:
          manifest: {{yaml .Manifest}}
{{- end}}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: reports
          path: {{yaml .Reports}}
