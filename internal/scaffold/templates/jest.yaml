{{template "head" .}}
  {{template "node-install" .}}
  {{template "node-command" .}}
      mkdir -p out
      jest --ci --coverage --coverageReporters=lcovonly --coverageDirectory="$PWD/out" --json --outputFile=out/jest.json "$@"
  results_from: {{yaml (.Glob "out/jest.json")}}
  coverage_from: {{yaml (.Glob "out/lcov.info")}}
  min_tests: 1
