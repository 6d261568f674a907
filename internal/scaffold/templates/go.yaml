{{template "head" .}}
  {{template "preamble" .}}
      go mod download
  command:
    {{template "go-image" .}}
    {{template "go-container" .}}
    caches: [{volume: go, path: /go}, {volume: go-build, path: ~/.cache/go-build}]
    # -count=1 keeps Go from answering with the results of an earlier run.
    run: |
      mkdir -p out
      go test -count=1 -json -coverprofile=out/cover.out ./... "$@" >out/go-test.json
  results_from: {{yaml (.Glob "out/go-test.json")}}
  coverage_from: {{yaml (.Glob "out/cover.out")}}
  min_tests: 1

{{define "go-image"}}
{{- $version := .Version "" -}}
{{- if not .Versions}}{{$version = newest (list $version .GoMinimum)}}{{end -}}
    image: golang:{{$version}}
{{- end}}

{{define "go-container"}}network: none
    {{- template "cwd" .}}
    env: {GOFLAGS: -modcacherw} # or the next checkout could not delete the cache
{{- end}}
