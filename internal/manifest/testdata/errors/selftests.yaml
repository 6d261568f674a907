suites:
  gates:
    - {name: unit, impl: make}
    - {name: unit-b, preamble: {host: make}, command: {image: "gcc:14", network: none, run: make}}
x-ok: &ok [{step: unit, verdict: passed}]
selftests:
  - {id: 1st, expect: *ok}
  - {id: aaaaaaaaaabbbbbbbbbbccccccccccddddddddddeeeeeeeeeeffffffffffgggggggggghhhhhhhhhhiiiiiiiiiijjjj, expect: *ok}
  - {id: twice, expect: *ok}
  - {id: twice, expect: []}
  - {mock: []}
  - id: product
    expect: *ok
    product:
      dir: ..
      remove: [/etc, ., selftests.yaml]
      files:
        - {name: ../a, text: a}
        - {name: b, text: b, src: ../b}
        - {name: b}
  - id: mocks
    expect: *ok
    mocks:
      - {step: "unit*", rc: 256}
      - {step: "*-b"}
      - {step: unit.preamble}
      - {rc: 0}
  - id: expectations
    expect:
      - {step: system, verdict: red}
      - {step: unit-b.preamble, verdict: passed}
      - {step: unit, properties: []}
      - step: unit
        properties:
          - {name: rc}
          - {name: counts.totl, exists: false}
          - {name: rc.code, eq: 1}
          - {name: rc, lt: "1", ge: .nan}
          - {name: warnings, eq: [a], values: some}
          - {name: rc, eq: }
        files:
          - {name: a}
          - {name: a, text: a, src: b}
          - {name: a, exists: false, text: a}
          - {name: a, src: b, normalize_newlines: true}
          - {name: a, src: .}
