{{template "head" .}}
  command:
    build: {{yaml .BuildContext}} # Rust's image lacks rustfmt
    network: none
    {{- template "cwd" .}}
    run: cargo fmt --all
