# A manifest with every key, each in a place where it has an effect. The schema's tests vary it.
groups:
  build:
    help: Builds.
    hidden: false
    commands:
      compile: {task: "toolchain:run", with: {image: "gcc:14", network: none, argv: [make]}, help: Build it., hidden: true}
suites:
  reports: reports
  filtered_results: filtered
  precondition: lab.health:ready
  report: {merge: [web/results], parent_suite: Unit, render: {host: allure generate}}
  gates:
    - name: unit
      precondition: {image: "alpine:3", network: host, run: ping -c 1 lab.test}
      preamble: {run: make, network: bridge}
      command:
        image: gcc:14
        network: services
        entrypoint: [make]
        argv: [check]
        extra: [-j2]
        workdir: /src
        cwd: cart
        env: {MODE: test}
        pass_env: [TZ]
        secrets: [TOKEN]
        caches: [{volume: ccache, path: ~/.ccache}]
        mounts: ["data:/data:ro"]
        user: "1000"
        platform: linux/amd64
        memory: 2g
        cpus: 0.5
        shm_size: 512m
      services:
        db: {image: "postgres:16", argv: [postgres], ready: [pg_isready], timeout: 30s}
        mail: {build: {context: ., dockerfile: Dockerfile, args: {VERSION: 3}}, run: serve}
      results_from: [out]
      results: clear
      min_tests: 1
      reruns: true
      findings_from: [lint.sarif]
      fail_on: warning
      coverage_from: [coverage.xml]
      artifacts: [screenshots]
      retries: 2
      args: true
      announce: First
      timeout: 5m
    - {name: integration, preamble: build compile, suite: tests, junit: junit.xml, needs: [unit]}
    - {name: system, impl: make one, split: {files: ["*.sh"], timeout: 10s}}
    - {name: acceptance, command: build compile, split: {discover: {host: make list}}}
    - {name: unit-python, matrix: {python: [py312, py313]}, impl: "tox -e ${{ matrix.python }}"}
    - {name: unit-c, matrix: [{name: old, cc: gcc}], impl: "make CC=${{ matrix.cc }}"}
releases:
  page: CHANGELOG.md
  from: 1.0.0
  complete_from: 1.1.0
  tag_prefix: shop-v
  ticket_pattern: 'SHOP-\d+'
  ignore: {subjects: [^Bump], authors: [renovate]}
  paths: [src, '!src/**/*_test.c']
  written: at-release
  fragments: changes
  except: [1.0.1, '#12']
change: {code: [src, '!src/generated'], tests: tests, min_coverage: 90, allow_missed: 2, guard: true}
selftests:
  - id: a-broken-build-is-red
    product:
      dir: samples
      files: [{name: run.sh, text: exit 1, executable: true}, {name: cart.c, src: broken.c}]
      remove: [old.c]
    mocks: [{step: unit.preamble, rc: 1, stdout: no, files: [{name: log, text: broken}]}]
    expect:
      - step: unit
        verdict: setup_failed
        properties:
          - {name: reason, exists: true, eq: preamble, ne: image}
          - {name: cases.seconds, values: all, lt: 9, le: 9, gt: 0, ge: 0}
        files:
          - {name: out, exists: false}
          - {name: log, text: broken, normalize_newlines: true}
          - {name: cart.c, src: broken.c}
