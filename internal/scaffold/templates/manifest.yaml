# Each gate runs in a copy that holds only its inputs, and is not run again until they
# change. It prepares with the network, and checks without it.
suites:
  gates:
{{- if not .HasTests}}
    # No toolchain was recognised, so this gate is red until you fill it in.
    - name: unit
      inputs: [., "!.github", "!docs", "!*.md"]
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

change:
  code: {{flow .Code}}
  {{- with .Tests}}
  tests: {{flow .}}
  {{- end}}
  guard: true # a change that weakens a test or a check has to say why
  # min_coverage: 80 # tests must run the changed lines; it needs a gate with coverage_from
  # mutate: 3m # try small wrong edits to the changed lines, and show those that no test notices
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
