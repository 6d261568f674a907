{{template "head" .}}
  {{template "python-tool" .}}
    run: {{line (print "python -m black --quiet" (.Arguments "."))}}
