name: release

on:
  workflow_dispatch:
    inputs:
      version:
        description: The version to release, such as 1.2.0 or 1.2.0-rc.1
        required: true

permissions:
  contents: read

concurrency: release

jobs:
  check:
    uses: ./.github/workflows/ci.yml

  publish:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
      packages: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-go@v6
        with: {go-version: stable, cache: false}
      - run: go install github.com/google/go-containerregistry/cmd/crane@v0.22.1
      - name: Publish the image and the archives, and then the tag
        env:
          VERSION: ${{ inputs.version }}
          GH_TOKEN: ${{ github.token }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          crane auth login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          .ci/publish "$VERSION" "ghcr.io/$GITHUB_REPOSITORY"
