{{template "head" .}}
  {{template "node-install" .}}
  {{template "node-command" .}}
      prettier --write{{.Arguments "."}} >/dev/null
