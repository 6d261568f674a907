{{$installer := .PythonInstaller -}}
{{$coverage := ""}}{{if .HasPytestCov}}{{$coverage = " --cov --cov-report=xml:out/coverage.xml"}}{{end -}}
{{/* A project's threshold is for all its versions together. */ -}}
{{if and .HasPytestCov .HasMatrix (.Find "{pyproject.toml,setup.cfg,tox.ini,.coveragerc}" `(?m)^(fail_under)`)}}{{$coverage = print $coverage " --cov-fail-under=0"}}{{end -}}
{{template "head" .}}
  preamble:
    network: bridge
    run: |
    {{- if eq $installer "pip"}}
    {{- if .TestGroup}}
      python -m pip install --user 'pip>=25.1' # for --group
    {{- end}}
      python -m pip install --user {{shell .PipArguments}}
    {{- else}}
      python -m pip install --user {{$installer}}
      python -m venv ~/venv && . ~/venv/bin/activate # your own .venv is left alone
    {{- if eq $installer "uv"}}
      ~/.local/bin/uv sync --locked --active --python ~/venv/bin/python
      {{- if .IsUVWorkspace}} --all-packages{{end}}{{with .TestGroup}} --group {{.}}{{end}}{{with .TestExtra}} --extra {{.}}{{end}}
      ~/.local/bin/uv pip install {{shell .PytestPackages}} # unless the lock has brought it
    {{- else}}
      ~/.local/bin/poetry install --no-interaction{{with .PoetryGroup}} --with {{.}}{{end}}{{with .TestExtra}} --extras {{.}}{{end}}
      python -m pip install {{shell .PytestPackages}} # unless the lock has brought it
    {{- end}}
    {{- end}}
  command:
    image: python:{{.Version (.FindAbove ".python-version" `(?m)^(3\.\d+)`)}}
    network: none
    {{- template "cwd" .}}
    {{- if eq $installer "pip"}}
    caches: [{volume: pip, path: ~/.cache/pip}]
    run: python -m pytest --junitxml=out/pytest.xml{{$coverage}}
    {{- else}}
    caches: [{volume: {{$installer}}, path: ~/.cache}]
    run: |
      . ~/venv/bin/activate
      python -m pytest --junitxml=out/pytest.xml{{$coverage}} "$@"
    {{- end}}
  results_from: {{yaml (.Glob "out/pytest.xml")}}
  {{- if .HasPytestCov}}
  coverage_from: {{yaml (.Glob "out/coverage.xml")}}
  {{- end}}
  min_tests: 1
