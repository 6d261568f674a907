{{/* Version 9 dropped the formatter for Checkstyle. */ -}}
{{$builtIn := .DependsOnOlder "eslint" "9" -}}
{{template "head" .}}
  {{template "node-install" .}}
  {{- if not $builtIn}}
      (cd && npm install --prefix ~/formatter eslint-formatter-checkstyle@8)
  {{- end}}
  {{template "node-command" .}}
      eslint{{.Arguments "."}} --output-file out/eslint.xml --format {{if $builtIn}}checkstyle{{else}}~/formatter/node_modules/eslint-formatter-checkstyle/index.js{{end}}
  findings_from: {{yaml (.Glob "out/eslint.xml")}}
