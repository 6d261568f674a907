suites:
  gates:
    - name: unit
      impl: echo a: b
