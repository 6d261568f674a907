#!/usr/bin/env bash
# Puts gatehouse in the runner's tool cache, and on PATH. It has to run on the bash 3.2 of macOS.
#
# A release commit has release.env and checksums.txt in this folder, and its archive is downloaded.
# Any other commit is built from source.
set -euo pipefail
cd "$(dirname "$0")/.."

fail() {
  echo "::error title=gatehouse setup::$*"
  exit 1
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

# download DIR leaves the release's program in DIR.
download() {
  local from=${DOWNLOAD_URL:-$url} got
  from=${from%/}/$archive
  command -v curl >/dev/null || fail "curl is needed to download gatehouse. Install it in an earlier step."
  echo "Downloading $from"
  curl --fail --silent --show-error --location --retry 3 --connect-timeout 30 --speed-time 60 --output "$1/$archive" --url "$from" ||
    fail "Could not download $from. If this runner cannot reach it, set download-url to a mirror."
  got=$(sha256 <"$1/$archive" | cut -c1-64)
  [[ $got == "$checksum" ]] ||
    fail "$from has the SHA-256 $got, but the release has $checksum. Nothing was installed. If this is a mirror, copy the archive to it again."
  tar -xzf "$1/$archive" -C "$1" gatehouse
}

# build DIR leaves the program in DIR. The job's own Go settings are meant for another module.
build() {
  command -v go >/dev/null || fail "This ref is not a release, so gatehouse has to be built with Go. Use a release's tag, or run actions/setup-go first."
  echo "Building gatehouse, since this ref is not a release"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch GOFLAGS=-mod=readonly GOWORK=off GOTOOLCHAIN=auto go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X github.com/gatehouse-ci/gatehouse/internal/version.stamp=$version" -o "$1/gatehouse" ./cmd/gatehouse ||
    fail "gatehouse did not build; see Go's output above. A release's tag needs no build."
}

# The checksum of all that goes into the program.
source_checksum() {
  find go.mod go.sum cmd container gates internal releasenotes -name testdata -prune -o -type f ! -name '*_test.go' -print | LC_ALL=C sort | {
    files=()
    while read -r file; do files+=("$file"); done
    sha256 "${files[@]}"
  } | sha256 | cut -c1-64
}

case $RUNNER_OS in
Linux) os=linux ;;
macOS) os=darwin ;;
*) fail "gatehouse runs on Linux and macOS, and this runner has $RUNNER_OS." ;;
esac
case $RUNNER_ARCH in
X64) arch=amd64 ;;
ARM64) arch=arm64 ;;
*) fail "gatehouse runs on X64 and ARM64, and this runner is $RUNNER_ARCH." ;;
esac

if [[ -e setup/release.env ]]; then
  # shellcheck source=/dev/null
  source setup/release.env # sets version and url
  obtain=download archive=gatehouse_${version}_${os}_$arch.tar.gz
  checksum=$(awk -v name="$archive" '$2 == name { print $1 }' setup/checksums.txt)
  [[ $checksum ]] || fail "Release $version has no archive for $os/$arch."
else
  [[ -z ${DOWNLOAD_URL:-} ]] || echo "::warning title=gatehouse setup::download-url has no effect, since this ref is not a release."
  obtain=build checksum=$(source_checksum)
  version=devel-${checksum:0:12}
fi

# The checksum is in the path, so that a fork's release of the same number is never taken for this one.
folder=$RUNNER_TOOL_CACHE/gatehouse/$version/$os-$arch-${checksum:0:12}
if [[ ! -x $folder/gatehouse ]]; then
  mkdir -p "$RUNNER_TOOL_CACHE"
  stage=$(mktemp -d "$RUNNER_TOOL_CACHE/.gatehouse.XXXXXX")
  trap 'rm -rf "$stage"' EXIT
  "$obtain" "$stage"
  mkdir -p "$folder"
  mv -f "$stage/gatehouse" "$folder" # in one step, since jobs may share the cache
fi
echo "$folder" >>"$GITHUB_PATH"
echo "gatehouse $version is in $folder"
