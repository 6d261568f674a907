groups:
  build:
    commands:
      all: {depends_on: [compile]}
      compile: {task: "toolchain:run", with: {image: "gcc:14", argv: [make], tty: true}, colour: red}
      push: {task: "registry:push"}
      unreached: {task: "toolchain:run", with: {nonsense: "${{ x }}"}}
  test:
    commands:
      accept: {task: "test:accept"}
      unit: {task: "test:gate", with: {name: unti}}
suites:
  gates:
    - {name: unit, command: build compile, preamble: build all, precondition: build push}
    - {name: system, command: test accept, preamble: make all, precondition: build compile}
