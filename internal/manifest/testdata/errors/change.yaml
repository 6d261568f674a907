suites:
  gates:
    - {name: change, impl: make}
change:
  code: [../src, "src/[a", ""]
  tests: "!tests"
  allow_missed: 3
  guard: maybe
  base: main
