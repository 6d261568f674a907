{{template "head" .}}
  {{template "preamble" .}}
      cargo fetch
      cargo test --workspace --no-run
  command:
    build: {{if .HasMatrix}}{context: {{yaml .BuildContext}}, args: {RUST: {{yaml (.Version "")}}}}{{else}}{{yaml .BuildContext}}{{end}} # Rust with nextest, since cargo test writes no report
    network: none
    {{- template "cwd" .}}
    caches:
      - {volume: {{yaml (.OwnVolume "crates")}}, path: /usr/local/cargo/registry}
      - {volume: {{yaml (.OwnVolume "cargo-git")}}, path: /usr/local/cargo/git}
    run: |
      mkdir -p out
      echo 'profile.default.junit.path = "junit.xml"' >out/nextest.toml
      cargo nextest run --workspace --offline --no-fail-fast --tool-config-file "gatehouse:$PWD/out/nextest.toml" "$@"
  results_from: {{yaml (.Glob "target/nextest/default/*.xml")}}
  min_tests: 1
