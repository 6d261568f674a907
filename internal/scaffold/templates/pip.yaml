{{/* What the Python gates have in common. Each goes on with its command's run. */}}

{{/* For a gate that needs the project and its dependencies. */}}
{{define "python-project"}}
{{- $installer := .PythonInstaller -}}
  {{template "preamble" .}}
    {{- with .Placeholders}}
      touch {{shell .}} # the build needs a description, and the tests do not read it
    {{- end}}
      export PATH="$HOME/.local/bin:$PATH"
    {{- if eq $installer "pip"}}
    {{- if .Groups}}
      python -m pip install --quiet --user 'pip>=25.1' # for --group
    {{- end}}
    {{- range .Requirements}}
      python -m pip install --quiet --user -r {{shell (list .)}}
    {{- end}}
      python -m pip install --quiet --user {{shell .PipArguments}}
    {{- else}}
      python -m pip install --quiet --user {{$installer}}
      python -m venv ~/venv && . ~/venv/bin/activate
    {{- if eq $installer "uv"}}
      uv sync --locked --active --python ~/venv/bin/python
      {{- if .IsUVWorkspace}} --all-packages{{end}}{{range .Groups}} --group {{.}}{{end}}{{range .Extras}} --extra {{.}}{{end}}
      uv pip install {{shell .Packages}} # unless the lock has brought it
    {{- else}}
      poetry install --no-interaction{{range .Groups}} --with {{.}}{{end}}{{range .Extras}} --extras {{.}}{{end}}
      python -m pip install --quiet {{shell .Packages}} # unless the lock has brought it
    {{- end}}
    {{- end}}
  {{template "python-container" .}}
    {{- if ne $installer "pip"}}
      - {volume: {{$installer}}, path: ~/.cache/{{if eq $installer "uv"}}uv{{else}}pypoetry{{end}}}
    {{- end}}
    {{- with .VersionVariable}}
    env: { {{- .}}: {{yaml $.ProjectVersion}}} # the build would ask git, and a copy has no history
    {{- end}}
    run: |
    {{- if eq $installer "pip"}}
      export PATH="$HOME/.local/bin:$PATH"
    {{- else}}
      . ~/venv/bin/activate
    {{- end}}
{{- end}}

{{/* For a gate that needs only its tool. */}}
{{define "python-tool"}}preamble:
    network: bridge
    run: python -m pip install --quiet --no-warn-script-location --user {{shell .Packages}}
  {{template "python-container" .}}
{{- end}}

{{define "python-container"}}command:
    image: python:{{.PythonVersion}}
    network: none
    {{- template "cwd" .}}
    caches:
      - {volume: pip, path: ~/.cache/pip}
{{- end}}
