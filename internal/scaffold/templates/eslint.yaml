- name: {{.Gate}}
  {{template "node-install" .}}
  {{- if not .ESLintWritesCheckstyle}}
      npm install --prefix ~/formatter eslint-formatter-checkstyle@8
  {{- end}}
  command:
    {{template "node-container" .}}
    run: |
      npx --no -- eslint{{.ESLintArguments}} --output-file out/eslint.xml --format {{if .ESLintWritesCheckstyle}}checkstyle{{else}}~/formatter/node_modules/eslint-formatter-checkstyle/index.js{{end}}
  findings_from: {{yaml (.Glob "out/eslint.xml")}}
