{{$version := .Version "" -}}
{{if not .Versions}}{{$version = newest (list $version .GoMinimum)}}{{end -}}
{{template "head" .}}
  preamble: {run: go mod download, network: bridge}
  command:
    image: golang:{{$version}}
    network: none
    {{- template "cwd" .}}
    caches: [{volume: go, path: /go}, {volume: go-build, path: ~/.cache/go-build}]
    # -count=1 keeps Go from answering with the results of an earlier run. sed shows the events as text.
    run: |
      mkdir -p out
      go test -count=1 -json -coverprofile=out/cover.out ./... "$@" | tee out/go-test.json |
        sed -nuE 's/\\t/\t/g; s/\\"/"/g; s/.*"Output":"(.*)\\n".*/\1/p'
  results_from: {{yaml (.Glob "out/go-test.json")}}
  coverage_from: {{yaml (.Glob "out/cover.out")}}
  min_tests: 1
