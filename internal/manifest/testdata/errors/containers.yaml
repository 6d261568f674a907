suites:
  precondition: {run: "true"}
  gates:
    - name: unit
      command: {image: python, argv: make test}
    - name: unit-b
      preamble: {host: make, network: bridge}
      command:
        image: Python:3
        network: container:other
        run: make
        argv: [make]
        workdir: src
        cwd: /src
        env: {A: , B: [1]}
        secrets: [TOKEN=abc]
        mounts: ["/var/run/docker.sock:/sock", "data"]
        caches: [{volume: pip}, {volume: "a b", path: $HOME/x}]
        memory: 512
        cpus: many
        platform: amd64
    - name: unit-c
      command: {build: {context: absent}, image: "a:1", network: services}
    - name: unit-d
      command: {image: "a:1", network: none, run: make, env: {GATEHOUSE_SETUP_FAILED: x}, caches: [{volume: build, path: build}]}
      results_from: [build/reports, builder]
