{{/* What Jest, Vitest and ESLint have in common. Dependencies are installed where the lock file is. */}}

{{define "node-install"}}
{{- $top := .NodeTop -}}
  preamble:
    network: bridge
    {{- if ne $top.Dir .Dir}}
    cwd: {{yaml $top.Dir}}
    {{- end}}
    run: |
    {{- if $top.Has "{package-lock,npm-shrinkwrap}.json"}}
      npm ci
    {{- else if $top.Has "pnpm-lock.yaml"}}
      npx --yes pnpm@{{.Pnpm}} install --frozen-lockfile --store-dir ~/.npm/pnpm-store
    {{- else if $top.Has "yarn.lock"}}
      YARN_NODE_LINKER=node-modules npx --yes corepack yarn install {{if $top.Has ".yarnrc.yml"}}--immutable{{else}}--frozen-lockfile{{end}}
    {{- else}}
      npm install --no-package-lock
    {{- end}}
{{- end}}

{{define "node-container"}}
{{- $top := .NodeTop -}}
{{- $version := (.Nearest "{.nvmrc,.node-version}").Find "{.nvmrc,.node-version}" `^v?(\d+)` -}}
    image: node:{{.Version $version}}
    network: none
    {{- template "cwd" .}}
    caches:
      - {volume: npm, path: ~/.npm}
      - {volume: {{if .HasMatrix}}{{yaml (print .Gate "-modules-" (.Version ""))}}{{else}}{{.Gate}}-modules{{end}}, path: {{yaml ($top.Path "node_modules")}}} # yours may be for another system
{{- end}}
