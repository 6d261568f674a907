{{template "head" .}}
  {{template "python-project" .}}
      python -m mypy{{.Arguments .MypyTargets}}
  findings_from: stdout
