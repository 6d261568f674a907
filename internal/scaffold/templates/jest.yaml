{{template "head" .}}
  {{template "node-install" .}}
  command:
    {{template "node-container" .}}
    run: |
      mkdir -p out
      npx --no -- jest --ci --coverage --coverageReporters=lcovonly --coverageDirectory="$PWD/out" --json --outputFile=out/jest.json "$@"
  results_from: {{yaml (.Glob "out/jest.json")}}
  coverage_from: {{yaml (.Glob "out/lcov.info")}}
  min_tests: 1
