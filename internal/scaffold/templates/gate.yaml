{{/* How every gate begins. */}}
{{define "head"}}- name: {{.Gate}}
  {{- if .HasMatrix}}
  matrix: { {{- .Language}}: {{flow .Versions}}}
  {{- end}}
  inputs: {{flow .Inputs}}
  {{- if .RunsTests}}
  args: true
  {{- end}}
{{- end}}

{{/* The key that every gate has if its project lies below the root. */}}
{{define "cwd"}}{{if ne .Dir "."}}
    cwd: {{yaml .Dir}}{{end}}{{end}}

{{/* How a preamble that builds the project begins. Its lines follow. */}}
{{define "preamble"}}preamble:
    network: bridge
    run: |
    {{- template "repository" .}}
{{- end}}

{{define "repository"}}{{if .NeedsRepository}}
      # The build asks git about the project, and a copy has no history.
      git rev-parse --git-dir >/dev/null 2>&1 || (
        {{if ne .Dir "."}}cd {{.PathTo .Top}} && {{end}}git init --quiet && git add --all
        git config user.name gatehouse && git config user.email gatehouse@example.test
        git commit --quiet --message copy && git tag --message copy v{{.ProjectVersion}}
      )
{{- end}}{{end}}
