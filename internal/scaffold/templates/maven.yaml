{{$java := .Find "pom.xml" `<(?:maven\.compiler\.(?:release|source|target)|java\.version|release)>\s*(?:1\.)?(8|11|17|21|25)\s*<` -}}
{{template "head" .}}
  # Surefire fetches its provider only when it has classes to run, so it is given all of them and no method.
  {{template "preamble" .}}
      mvn --batch-mode --quiet test -Dtest='*#noSuchMethod' -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false
  command:
    image: maven:3.9-eclipse-temurin-{{if .Versions}}{{.Version ""}}{{else}}{{.Version $java}}{{end}}
    network: none
    {{- template "cwd" .}}
    caches: [{volume: {{yaml (.OwnVolume "maven")}}, path: ~/.m2/repository}]
    run: mvn --batch-mode --offline --fail-at-end test{{if .MavenHasJaCoCo}} jacoco:report{{end}}
  results_from: {{yaml (.Glob "**/target/surefire-reports/TEST-*.xml")}}
  {{- if .MavenHasJaCoCo}}
  coverage_from: {{yaml (.Glob "**/jacoco.xml")}}
  {{- end}}
  min_tests: 1
