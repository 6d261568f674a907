# Each part has its own toolchain and folder. Paths outside a script are always from this file's folder.
# Each gate sees only its inputs, so its last pass is reused until one of them changes.
x-orders: &orders {image: "python:3.13", network: none, cwd: orders}
x-billing: &billing
  build: billing/ci
  network: none
  cwd: billing
  env: {CLASSPATH: "out/classes:/usr/share/java/*"}
x-web: &web {image: "node:24", network: none, cwd: web}
x-npm: &npm {run: npm install --no-package-lock, network: bridge}

suites:
  gates:
    - name: unit-orders
      inputs: [orders]
      preamble: {run: python -m pip install --user pytest, network: bridge}
      command: {<<: *orders, run: python -m pytest --junitxml=out/junit.xml}
      results_from: orders/out/junit.xml
      min_tests: 1

    # The library is built once, and every gate that needs it gets the classes. With -g:none they hold no line
    # numbers, so a new comment builds the same bytes, and the tests are reused.
    - name: build-billing
      inputs: [billing/src]
      command: {<<: *billing, run: javac -g:none -d out/classes src/billing/*.java}
      outputs: billing/out/classes

    - name: unit-billing
      needs: [build-billing]
      inputs: [billing/test]
      preamble: {run: javac -d out/classes test/billing/*.java}
      command:
        <<: *billing
        run: java org.junit.platform.console.ConsoleLauncher --select-class billing.InvoiceTest --reports-dir out/unit
      results_from: billing/out/unit
      min_tests: 1

    # It reads orders and gets the classes, so a change to either runs it. needs holds it back while billing is broken.
    - name: integration
      needs: [unit-billing]
      inputs: [orders, billing/test]
      preamble: {<<: *orders, run: mkdir -p out && python sample.py >out/sample.csv}
      command:
        <<: *billing
        run: |
          javac -d out/classes test/billing/*.java
          java org.junit.platform.console.ConsoleLauncher --select-class billing.OrdersTest --reports-dir out/integration
      results_from: billing/out/integration
      min_tests: 1

    - name: unit-web
      inputs: [web]
      preamble: *npm
      command:
        <<: *web
        run: |
          mkdir -p out
          npx --no -- jest --ci --json --outputFile=out/jest.json --coverage --coverageDirectory=out
      results_from: web/out/jest.json
      coverage_from: web/out/lcov.info
      artifacts: web/out/lcov-report # Jest's own page, which the report links to
      min_tests: 1

    - name: lint-web
      inputs: [web]
      preamble: *npm
      command: {<<: *web, run: npx --no -- eslint src test --format checkstyle --output-file out/eslint.xml}
      findings_from: web/out/eslint.xml

# Only web measures its coverage. The guard watches the tests of every gate.
change: {code: [web/src], min_coverage: 100, guard: true}

selftests:
  - id: a-new-format-is-red-on-both-sides
    product:
      files:
        - name: orders/order.py
          text: |
            def export(items: list[str]) -> str:
                return "".join(f"{item},2.50,1\n" for item in items)
    expect:
      - {step: unit-orders, verdict: failed, properties: [{name: reason, eq: tests_failed}]}
      - {step: unit-billing, verdict: passed}
      - {step: integration, verdict: failed, properties: [{name: reason, eq: tests_failed}]}

  - id: a-wrong-total-holds-integration-back
    product:
      files:
        - name: billing/src/billing/Invoice.java
          text: |
            package billing;

            final class Invoice {
                static int total(String order) { return 0; }
            }
    expect:
      - {step: unit-billing, verdict: failed, properties: [{name: counts.failed, eq: 1}]}
      - {step: integration, verdict: not_run, properties: [{name: reason, eq: needs}]}

  - id: a-broken-build-holds-its-tests-back
    product:
      files: [{name: billing/src/billing/Invoice.java, text: "final class Invoice {\n"}]
    expect:
      - {step: build-billing, verdict: failed}
      - {step: unit-billing, verdict: not_run, properties: [{name: reason, eq: needs}]}

  - id: a-misspelt-name-is-red
    product:
      files: [{name: web/src/price.js, text: "exports.format = (cents) => cent / 100;\n"}]
    expect:
      - {step: unit-web, verdict: failed, properties: [{name: counts.failed, eq: 1}]}
      - {step: lint-web, verdict: failed, properties: [{name: findings.items.rule, values: any, eq: eslint.rules.no-undef}]}
