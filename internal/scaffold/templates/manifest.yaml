# Each gate prepares with the network and tests without it. It passes only if a
# report that this run wrote shows tests, none of them failing.
suites:
  gates:
{{- if not .HasTests}}
    # No toolchain was recognised, so this gate is red until you fill it in.
    - name: unit
      # preamble: {run: make deps, network: bridge}
      command:
        image: debian:13-slim # an image with your tools
        network: none
        run: |
          echo "Replace this script with one that runs your tests, and writes a report such as JUnit XML to out/." >&2
          exit 1
      results_from: out
      min_tests: 1
{{- end}}
{{- range $i, $project := .Projects}}
{{- if or $i (not $.HasTests)}}
{{end}}
{{$project.Entry}}
{{- end}}
{{- with .Change}}

# With coverage_from on a gate, min_coverage: 80 here asks that tests run the lines that a change touches.
change:
  code: {{flow .Code}}
  {{- with .Tests}}
  tests: {{flow .}}
  {{- end}}
  guard: true # a change that drops or skips a test has to say why
{{- end}}
{{- with .Releases}}

# Every version tag needs a section on this page, and every section a tag.
{{- if not .CompleteFrom}}
# Add complete_from: VERSION to ask for tickets too.
{{- end}}
releases:
  page: {{yaml .Page}}
  {{- with .TagPrefix}}
  tag_prefix: {{yaml .}}
  {{- end}}
  {{- with .From}}
  from: {{yaml .}} # before it, the page and the tags disagree
  {{- end}}
  {{- with .Except}}
  except: {{flow .}} # on these, the page and the tags disagree
  {{- end}}
  {{- with .CompleteFrom}}
  complete_from: {{yaml .}} # from here on, sections name their tickets
  {{- end}}
  {{- with .Written}}
  written: {{.}}
  {{- end}}
  {{- with .Paths}}
  paths: {{flow .}}
  {{- end}}
  {{- with .IgnoreAuthors}}
  ignore: {authors: {{flow .}}}
  {{- end}}
{{- end}}
{{/* The key that every gate has if its project lies below the root. */ -}}
{{define "cwd"}}{{if ne .Dir "."}}
    cwd: {{yaml .Dir}}{{end}}{{end -}}
{{/* How every gate that runs tests begins. */ -}}
{{define "head"}}- name: {{.Gate}}{{if .HasMatrix}}
  matrix: { {{- .Language}}: {{flow .Versions}}}{{end}}
  args: true{{end -}}
