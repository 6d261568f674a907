{{template "head" .}}
  command:
    image: ghcr.io/astral-sh/ruff:{{.Version (.ToolVersion "ruff")}}
    network: none
    {{- template "cwd" .}}
    argv: [format, --no-cache]
