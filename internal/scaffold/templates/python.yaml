{{$coverage := ""}}{{if .HasPytestCov}}{{$coverage = " --cov --cov-report=xml:out/coverage.xml"}}{{end -}}
{{/* A project's threshold is for all its versions together. */ -}}
{{if and .HasPytestCov .HasMatrix (.Find "{pyproject.toml,setup.cfg,tox.ini,.coveragerc}" `(?m)^(fail_under)`)}}{{$coverage = print $coverage " --cov-fail-under=0"}}{{end -}}
{{template "head" .}}
  {{template "python-project" .}}
      python -m pytest --junitxml=out/pytest.xml{{$coverage}} "$@"
  results_from: {{yaml (.Glob "out/pytest.xml")}}
  {{- if .HasPytestCov}}
  coverage_from: {{yaml (.Glob "out/coverage.xml")}}
  {{- end}}
  min_tests: 1
