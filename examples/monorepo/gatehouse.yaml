# Each part has its own toolchain and folder. Paths outside a script are always from this file's folder.
# Each gate sees only its inputs, so its last pass is reused until one of them changes.
x-orders: &orders {image: "python:3.13", network: none, cwd: orders}
x-billing: &billing
  build: billing/ci
  network: none
  cwd: billing
  env: {CLASSPATH: "out/classes:/usr/share/java/*"}

suites:
  gates:
    - name: unit-orders
      inputs: [orders]
      preamble: {run: python -m pip install --user pytest, network: bridge}
      command: {<<: *orders, run: python -m pytest --junitxml=out/junit.xml}
      results_from: orders/out/junit.xml
      min_tests: 1

    - name: unit-billing
      inputs: [billing]
      preamble: {run: javac -d out/classes src/billing/*.java test/billing/*.java}
      command:
        <<: *billing
        run: java org.junit.platform.console.ConsoleLauncher --select-class billing.InvoiceTest --reports-dir out/unit
      results_from: billing/out/unit
      min_tests: 1

    # It reads both parts, so a change to either runs it. needs holds it back while billing is broken.
    - name: integration
      needs: [unit-billing]
      inputs: [orders, billing]
      preamble: {<<: *orders, run: mkdir -p out && python sample.py >out/sample.csv}
      command:
        <<: *billing
        run: |
          javac -d out/classes src/billing/*.java test/billing/*.java
          java org.junit.platform.console.ConsoleLauncher --select-class billing.OrdersTest --reports-dir out/integration
      results_from: billing/out/integration
      min_tests: 1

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
