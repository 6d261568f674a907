suites:
  gates:
    - name: unit
      matrix: {python: ["3.12", "3.13"], os: [a, b], unused: [x]}
      command:
        image: python:${{ matrix.pyton }}
        network: none
        run: echo ${{ matrix.python }} ${{ secrets.TOKEN }}
        env: {"${{ matrix.os }}": "1"}
      timeout: ${{ matrix.os }}
      results_from: /out/${{ matrix.os }}
      min_tests: many
    - {name: unit-3.12-a-x, impl: make}
    - {name: unit, matrix: {v: [1]}, impl: "${{ matrix.v }}"}
    - {name: twins, matrix: {v: [a b, a/b]}, impl: "${{ matrix.v }}"}
    - {name: release, matrix: {v: [notes]}, impl: "${{ matrix.v }}"}
    - {name: hook, matrix: {v: [a.preamble]}, impl: "${{ matrix.v }}"}
    - {name: own.preamble, matrix: {v: [a]}, impl: "${{ matrix.v }}"}
    - {name: "in-${{ matrix.v }}", matrix: {v: [a]}, impl: "${{ matrix.v }}"}
    - {name: plain, impl: "${{ matrix.v }}", needs: [unit-3.14, later]}
    - name: listed
      matrix:
        - {cc: gcc, flags: -O2}
        - {cc: clang}
      impl: ${{ matrix.cc }} ${{ matrix.flags }}
    - {name: blank, matrix: {v: [a, ""]}, impl: "${{ matrix.v }}"}
    - {name: empty, matrix: {}, impl: make}
    - {name: no-cells, matrix: [], impl: make}
    - {name: no-values, matrix: {v: []}, impl: "${{ matrix.v }}", timeout: soon}
    - {name: scalar, matrix: yes, impl: make}
    - {name: twice, matrix: {v: [1, 1], a.b: [1]}, impl: "${{ matrix.v }}"}
    - {name: nested, matrix: {v: [[1], ~, "${{ matrix.v }}"]}, impl: "${{ matrix.v }}"}
    - {name: words, matrix: [a, {}], impl: make}
    - {name: github, matrix: {v: [1], include: [{v: 2}]}, impl: "${{ matrix.v }}"}
    - {name: large, matrix: {a: &seven [1, 2, 3, 4, 5, 6, 7], b: *seven, c: *seven}, impl: make}
    - {name: pytest, matrix: {v: [a, b, c]}, suite: "${{ matrix.v }}", junit: junit.xml}
    - {name: itself, matrix: {v: [a]}, impl: "${{ matrix.v }}", needs: itself}
    - {name: lint, impl: make, fail_on: warning, retries: 6, artifacts: [../out]}
    - {name: later, impl: make, findings_from: [], fail_on: note, retries: -1}
selftests:
  - id: overlap
    mocks: [{step: unit}, {step: "unit-3.*"}]
    expect: [{step: unit, properties: [{name: matrix.pyton, exists: false}]}]
