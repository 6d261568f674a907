x-python: &python {image: "python:3.13", network: none}
x-install: &install {run: python -m pip install --user pytest, network: bridge}

suites:
  gates:
    # Each file is a part, with a container of its own. Shards divide the parts.
    - name: unit
      preamble: *install
      split: {files: "tests/unit/test_*.py", timeout: 60s}
      command:
        <<: *python
        run: python -m pytest "$GATEHOUSE_PART" --junitxml="$GATEHOUSE_RESULTS/junit.xml"
      min_tests: 5

    - name: system
      preamble: *install
      command:
        <<: *python
        run: python -m pytest tests/system --junitxml=out/system.xml
      results_from: out/system.xml
      min_tests: 1

selftests:
  - id: a-crash-costs-only-its-own-part
    product:
      files: [{name: tests/unit/test_crash.py, text: "import os\n\nos._exit(3)\n"}]
    expect:
      - step: unit
        verdict: failed
        properties: [{name: counts.passed, eq: 5}, {name: cases.state, values: any, eq: system_error}]

  - id: a-silent-program-is-red
    product:
      files: [{name: roman.py, text: ""}]
    expect:
      - {step: system, verdict: failed, properties: [{name: counts.failed, eq: 1}]}
