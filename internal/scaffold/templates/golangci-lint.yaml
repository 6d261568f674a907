{{$version := .Version "" -}}
{{if ne .IsGolangciV2 (not (isBefore $version "2"))}}{{$version = ""}}{{end -}}
{{template "head" .}}
  preamble: {run: go mod download, network: bridge}
  command:
    image: golangci/golangci-lint:v{{or $version (and .IsGolangciV2 "2.15.0") "1.64.8"}}
    {{template "go-container" .}}
    caches:
      - {volume: go, path: /go}
      - {volume: go-build, path: ~/.cache/go-build}
      - {volume: golangci-lint, path: ~/.cache/golangci-lint}
    run: |
      mkdir -p out
      golangci-lint run {{if .OnlyNewFindings}}--issues-exit-code=0 --max-issues-per-linter=0 --max-same-issues=0 {{end}}
    {{- if .IsGolangciV2}}--output.text.path=stdout --output.checkstyle.path="$PWD/out/golangci-lint.xml"
    {{- else}}--out-format="line-number,checkstyle:$PWD/out/golangci-lint.xml"
    {{- end}}
  findings_from: {{yaml (.Glob "out/golangci-lint.xml")}}
  {{- if .OnlyNewFindings}}
  fail_on: changed
  {{- end}}
