name: gatehouse
description: Run test gates in pinned containers, count the reports they wrote, and check release notes against git tags.
branding:
  icon: shield
  color: green

inputs:
  manifest:
    description: The manifest's path. The default is gatehouse.yaml in the workspace.
  gates:
    description: The gates to run, with spaces between. The default is all of them and the release notes.
  skip:
    description: Gates to leave out, with spaces between, as on a fork that lacks a secret. Those that need them are left out too.
  dry-run:
    description: With true, check everything and show the plan, and run nothing.
    default: "false"
  cache-dir:
    description: A folder in the workspace for stored passes and the gates' caches, for actions/cache to carry between jobs.
  fail-fast:
    description: With true, start no gate once one is red.
    default: "false"
  jobs:
    description: How many gates or parts run at once.
    default: "1"
  shard:
    description: Run one shard of the work, written I/N, for a later merge.
  base:
    description: The branch or commit that the change is taken against. The default is the event's own base.
  baseline:
    description: An earlier run.json to compare with, and to balance shards by.
  merge:
    description: Folders or globs, one a line, that hold other jobs' reports. Nothing is run; the verdict on the whole manifest comes from them.
  locked:
    description: With true, refuse every image that is not pinned.
    default: "false"
  selftest:
    description: With true, or a list of ids, run the self-tests in place of the gates. With --require-red, also fail on a gate never shown red.
    default: "false"
  prove:
    description: With true, check that the tests of the change fail without its code, in place of running the gates.
    default: "false"
  comment:
    description: "With true, keep one comment on the pull request up to date. It needs the permission pull-requests: write."
    default: "false"
  token:
    description: The token that the comment is written with. No gate gets it.
    default: ${{ github.token }}
  image:
    description: With no manifest, the image of the one gate.
  network:
    description: With no manifest, its network. One of none, job, bridge, host, or a network's name.
  run:
    description: With no manifest, its script.
  results-from:
    description: With no manifest, the folders, files or globs where it writes reports, one a line.

outputs:
  verdict:
    description: passed, failed, not_run, setup_failed or killed. For self-tests, passed, failed, error or cancelled. For prove, its outcome.
  complete:
    description: true if every selected gate ran to its end and its evidence was read whole.
  exploratory:
    description: true if the run is not the canonical result.
  total:
    description: How many tests were counted.
  passed:
    description: How many passed.
  failed:
    description: How many failed an assertion.
  errored:
    description: How many ended in any other error.
  skipped:
    description: How many were skipped.
  flaky:
    description: How many of those that passed had failed first.
  reused:
    description: How many gates were not run, since they had passed on the same inputs.
  coverage:
    description: The percentage of lines that tests ran, such as 87.5. It is empty if none was measured.
  changed-coverage:
    description: The same for the lines that the change added or edited.
  record:
    description: The path of run.json, from the workspace.
  reports:
    description: The path of the reports folder, from the workspace.
  matrix:
    description: A JSON list for a job matrix. Each entry is a value for the gates input.

runs:
  using: docker
  image: Dockerfile
  args: [action]
  post-entrypoint: /usr/local/bin/gatehouse-post
