{{/* What the Node gates have in common. Each goes on with the lines of its command's run. */}}

{{/* Dependencies are installed where the lock file is. npm is called elsewhere for other tools, as devEngines may forbid it. */}}
{{define "node-install"}}
{{- $top := .NodeTop -}}
{{- $manager := .NodeManager -}}
  {{template "preamble" .}}
    {{- if ne $top.Dir .Dir}}
      cd {{shell (list (.PathTo $top))}}
    {{- end}}
    {{- if eq $manager "pnpm"}}
      (cd && npm install --global --prefix ~/.local {{shell (list (print "pnpm@" .Pnpm))}})
      export PATH="$HOME/.local/bin:$PATH"
      pnpm install{{if $top.Has "pnpm-lock.yaml"}} --frozen-lockfile{{end}} --store-dir ~/.cache/pnpm
    {{- else if eq $manager "yarn"}}
      (cd && npm install --global --prefix ~/.local corepack)
      export PATH="$HOME/.local/bin:$PATH" COREPACK_ENABLE_AUTO_PIN=0 YARN_NODE_LINKER=node-modules
      corepack yarn install {{if .IsYarnClassic}}--frozen-lockfile{{else}}--immutable{{end}}
    {{- else if $top.Has "{package-lock,npm-shrinkwrap}.json"}}
      npm ci --no-audit --no-fund
    {{- else}}
      npm install --no-package-lock --no-audit --no-fund
    {{- end}}
{{- end}}

{{define "node-command"}}
{{- $version := (.Nearest "{.nvmrc,.node-version}").Find "{.nvmrc,.node-version}" `^v?(\d+)` -}}
  command:
    image: node:{{.Version $version}}
    network: none
    {{- template "cwd" .}}
    caches:
      - {volume: npm, path: ~/.npm/_cacache}
    {{- if eq .NodeManager "pnpm"}}
      - {volume: pnpm, path: ~/.cache/pnpm}
    {{- else if eq .NodeManager "yarn"}}
      - {volume: {{yaml (.OwnVolume "yarn")}}, path: {{if .IsYarnClassic}}~/.cache/yarn{{else}}~/.yarn/berry/cache{{end}}}
    {{- end}}
    run: |
      export PATH="{{.NodePath}}:$HOME/.local/bin:$PATH"{{with .Variables}} {{.}}{{end}}
{{- end}}
