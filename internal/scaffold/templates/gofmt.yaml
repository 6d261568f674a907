{{template "head" .}}
  command:
    {{template "go-image" .}}
    network: none
    {{- template "cwd" .}}
    run: {{if contains .Command "go fmt"}}go fmt ./...{{else}}gofmt{{if contains .Command " -s"}} -s{{end}} -w .{{end}}
