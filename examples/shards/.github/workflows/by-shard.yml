# Three jobs divide the gates and their parts. Make "verdict" the one required check.
name: by-shard

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  gates:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: gatehouse-ci/gatehouse@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: shard-${{ matrix.shard }}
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
      # Red if any shard is missing or unfinished.
      - uses: gatehouse-ci/gatehouse@main
        with: {merge: shards}
      - name: A job did not succeed, so its results may be from an earlier attempt
        if: needs.gates.result != 'success'
        run: exit 1
      - uses: actions/upload-artifact@v7
        if: always()
        with: {name: reports, path: tests/reports, overwrite: true}
