{{template "head" .}}
  command:
    image: ghcr.io/astral-sh/ruff:{{.Version (.ToolVersion "ruff")}}
    network: none
    {{- template "cwd" .}}
    argv: [check, --no-fix, --no-cache, --output-format=sarif, --output-file=out/ruff.sarif]
  findings_from: {{yaml (.Glob "out/ruff.sarif")}}
