{{$target := shell (list (base .Marker)) -}}
{{$platform := .FindAbove "global.json" `"runner"\s*:\s*"(Microsoft\.Testing\.Platform)"` -}}
{{$coverage := and (not $platform) (.FindBelow "{*proj,Directory.Build.props}" `Reference\s+Include="(coverlet\.collector)"`) -}}
{{template "head" .}}
  {{template "preamble" .}}
      dotnet build {{$target}}
  command:
    {{- if .Builds}}
    build: {{yaml .BuildContext}} # the SDK's image has only its own runtime
    {{- else}}
    image: mcr.microsoft.com/dotnet/sdk:{{.DotnetSDK}}
    {{- end}}
    network: none
    {{- template "cwd" .}}
    caches: [{volume: {{yaml (.OwnVolume "nuget")}}, path: ~/.nuget/packages}]
    run: |
    {{- if $platform}}
      dotnet test {{if .Has "*.{sln,slnx}"}}--solution{{else}}--project{{end}} {{$target}} --no-build --report-trx --results-directory out/trx "$@"
    {{- else}}
      dotnet test {{$target}} --no-build --logger trx{{if $coverage}} --collect 'XPlat Code Coverage'{{end}} --results-directory out/trx "$@"
    {{- end}}
  {{- if $coverage}}
  results_from: {{yaml (.Glob "out/trx/*.trx")}}
  coverage_from: {{yaml (.Glob "out/trx/*/coverage.cobertura.xml")}}
  {{- else}}
  results_from: {{yaml (.Glob "out/trx")}}
  {{- end}}
  min_tests: 1
