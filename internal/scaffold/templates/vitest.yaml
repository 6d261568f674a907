{{$coverage := or (.DependsOn "@vitest/coverage-v8") (.DependsOn "@vitest/coverage-istanbul") -}}
{{template "head" .}}
  {{template "node-install" .}}
  {{template "node-command" .}}
      vitest run --reporter=default --reporter=junit --outputFile.junit=out/vitest.xml
    {{- if $coverage}} \
        --coverage.enabled --coverage.reportOnFailure --coverage.reporter=lcovonly --coverage.reportsDirectory=out/coverage
    {{- end}} "$@"
  results_from: {{yaml (.Glob "out/vitest.xml")}}
  {{- if $coverage}}
  coverage_from: {{yaml (.Glob "out/coverage/lcov.info")}}
  {{- end}}
  min_tests: 1
