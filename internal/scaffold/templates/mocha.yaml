{{$coverage := or (and (.DependsOn "c8") "c8") (and (.DependsOn "nyc") "nyc") -}}
{{/* Before 9.1, only the xunit reporter can write to a file. */ -}}
{{$reporter := "json"}}{{$report := "out/mocha.json" -}}
{{if .DependsOnOlder "mocha" "9.1"}}{{$reporter = "xunit"}}{{$report = "out/mocha.xml"}}{{end -}}
{{template "head" .}}
  {{template "node-install" .}}
  {{template "node-command" .}}
      {{with $coverage}}{{.}} --reporter=lcovonly --report-dir=out/coverage {{end -}}
      mocha{{.Arguments ""}} --forbid-only --reporter {{$reporter}} --reporter-options output={{$report}} "$@"
  results_from: {{yaml (.Glob $report)}}
  {{- if $coverage}}
  coverage_from: {{yaml (.Glob "out/coverage/lcov.info")}}
  {{- end}}
  min_tests: 1
