{{template "head" .}}
  {{template "python-tool" .}}
    run: {{line (print "python -m flake8" (.Arguments ""))}}
  findings_from: stdout
