{{template "head" .}}
  {{template "python-tool" .}}
    run: {{line (print "python -m isort --quiet" (.Arguments "."))}}
