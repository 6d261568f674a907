name: Set up gatehouse
description: Put gatehouse on PATH, for run steps on Linux and macOS.
branding:
  icon: shield
  color: green

inputs:
  download-url:
    description: The URL of a folder that mirrors the release's archives. The default is the release on GitHub.

runs:
  using: composite
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/install.sh"
      env:
        DOWNLOAD_URL: ${{ inputs.download-url }}
