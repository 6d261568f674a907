x-python: &python
  image: python:3.13
  caches: [{volume: pip, path: ~/.cache/pip}]
x-install: &install {run: python -m pip install --user -r requirements.txt, network: bridge}

suites:
  gates:
    - name: unit
      matrix: {python: ["3.12", "3.13"]} # the gates unit-3.12 and unit-3.13
      preamble: *install
      command:
        <<: *python
        image: python:${{ matrix.python }}
        network: none
        run: python -m pytest tests/unit --junitxml=out/unit.xml
      results_from: out/unit.xml
      min_tests: 2

    - name: integration
      preamble: *install
      services:
        db:
          image: postgres:16
          env: {POSTGRES_PASSWORD: test}
          # Over TCP, since the server that sets the database up answers on its socket, and then restarts.
          ready: [pg_isready, -h, 127.0.0.1]
      command:
        <<: *python
        network: services # db, and nothing else
        env: {DATABASE_URL: "postgresql://postgres:test@db/postgres"}
        run: python -m pytest tests/integration --junitxml=out/integration.xml
      results_from: out/integration.xml
      min_tests: 2

selftests:
  - id: rounding-down-is-red
    product:
      files:
        - name: shop/prices.py
          text: |
            def with_tax(cents: int, percent: int) -> int:
                return cents * (100 + percent) // 100
    expect:
      - {step: unit, verdict: failed, properties: [{name: counts.failed, eq: 1}]}

  - id: a-lost-constraint-is-red
    product:
      files:
        - {name: schema.sql, text: "CREATE TABLE stock (item text PRIMARY KEY, quantity integer NOT NULL);"}
    expect:
      - step: integration
        verdict: failed
        properties: [{name: counts.failed, eq: 1}, {name: counts.passed, eq: 1}]
