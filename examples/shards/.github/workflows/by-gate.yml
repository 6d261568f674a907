# Each gate gets a job, and the manifest says which there are. Make "verdict" the one required check.
name: by-gate

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  plan:
    runs-on: ubuntu-latest
    outputs:
      matrix: ${{ steps.plan.outputs.matrix }}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - id: plan
        uses: gatehouse-ci/gatehouse@main
        with: {dry-run: "true"}

  gates:
    needs: plan
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        gates: ${{ fromJSON(needs.plan.outputs.matrix) }}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: gatehouse-ci/gatehouse@main
        with:
          gates: ${{ matrix.gates }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ strategy.job-index }}
          path: tests/reports
          overwrite: true # when the job is run again

  verdict:
    needs: gates
    if: always() # GitHub takes a skipped job for a pass
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: actions/download-artifact@v7
        with: {pattern: shard-*, path: shards}
      # Red if any gate is in no shard, or its shard is unfinished.
      - uses: gatehouse-ci/gatehouse@main
        with: {merge: shards}
      - name: A job did not succeed, so its results may be from an earlier attempt
        if: needs.gates.result != 'success'
        run: exit 1
      - uses: actions/upload-artifact@v7
        if: always()
        with: {name: reports, path: tests/reports, overwrite: true}
