suites:
  reports: ""
  filtered_results: allure-results
  gates:
    - name: unit
      impl: make test
      preamble: {host: make}
      results: append
      min_tests: 1
      timeout: 300
    - name: unit
      suite: ../tests
      results: clear
      needs: [system]
      args: true
    - {name: release-notes, impl: a, suite: b}
    - name: two words
      command: {image: "a:1", network: none, run: make}
      junit: x.xml
      args: yes please
      results_from: [tests/reports/allure-results, /tmp, "out/[", tests/reports]
      attempts: 2
      timeout: 1m
      timeout: 2m
    - name: system
      impl: echo ${{ github.sha }}
      results_from: out
      split: {files: "*.py", discover: {host: ls}}
      services: {db: {image: "postgres:16"}}
    - name: acceptance
      impl: {make: test}
      results_from:
        - !draft
  report: {merge: [tests/reports/allure-results]}
releases: {from: soon, ticket_pattern: "("}
