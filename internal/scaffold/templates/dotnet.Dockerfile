# The image of the gate {{.Gate}}: the SDK, and the other runtimes that the tests target.
FROM mcr.microsoft.com/dotnet/sdk:{{.DotnetSDK}}
{{- range .DotnetRuntimes}}
COPY --from=mcr.microsoft.com/dotnet/aspnet:{{.}} /usr/share/dotnet/shared /usr/share/dotnet/shared
{{- end}}
