version: "2"

run:
  timeout: 20m

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    gocognit:
      min-complexity: 30
    lll:
      line-length: 120
      tab-width: 4
    depguard:
      rules:
        engine:
          files: ["$all", "!**/container/*.go"]
          deny:
            - {pkg: github.com/docker/docker, desc: only package container talks to the engine}
            - {pkg: github.com/docker/cli, desc: only package container reads Docker's configuration}
            - {pkg: github.com/opencontainers, desc: only package container handles OCI types}
        github:
          files: ["$all", "!**/internal/github/*.go"]
          deny:
            - {pkg: github.com/sethvargo/go-githubactions, desc: only internal/github talks to the runner}
        gates:
          files: ["**/gates/**", "!$test"]
          deny:
            - {pkg: go.yaml.in, desc: gates knows nothing of YAML}
            - {pkg: github.com/gatehouse-ci/gatehouse/container, desc: gates reaches containers through Runner}
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/manifest, desc: the manifest imports gates}
        below-gates:
          files: ["**/internal/evidence/**", "**/internal/workspace/**", "**/internal/git/**", "**/internal/store/passes/**", "!$test"]
          deny:
            - {pkg: github.com/gatehouse-ci/gatehouse/gates$, desc: gates imports this package}
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/record, desc: the record comes after the verdict}
        source:
          files: ["**/internal/source/**", "!$test"]
          deny:
            - {pkg: github.com/gatehouse-ci/gatehouse, desc: this package reads source and knows nothing else}
        renderers:
          files: ["**/internal/render/**", "!**/internal/render/plan/*.go", "!$test"]
          deny:
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/pipeline, desc: a renderer reads the record and nothing else}
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/manifest, desc: a renderer reads the record and nothing else}
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/git$, desc: a renderer reads the record and nothing else}
            - {pkg: github.com/gatehouse-ci/gatehouse/internal/store, desc: a renderer reads the record and nothing else}
        programs:
          files: ["$all", "!$test", "!**/internal/git/*.go", "!**/internal/runner/*.go", "!**/internal/testbed/**", "!**/container/*.go"]
          deny:
            - {pkg: os/exec, desc: git is called through internal/git and steps through a runner}
        leaves:
          files: ["**/gates/report/*.go", "**/container/*.go", "**/releasenotes/*.go", "!$test"]
          deny:
            - {pkg: github.com/gatehouse-ci/gatehouse/gates, desc: this package knows nothing of gates}
            - {pkg: github.com/gatehouse-ci/gatehouse/container$, desc: this package knows nothing of containers}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
