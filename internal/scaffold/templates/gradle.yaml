{{$gradle := "gradle"}}{{if .Has "gradlew"}}{{$gradle = "./gradlew"}}{{end -}}
{{$report := ""}}{{if .GradleHasJaCoCo}}{{$report = " jacocoTestReport"}}{{end -}}
{{template "head" .}}
  {{- if isBefore .GradleVersion "8.3"}}
  # The tests are stopped as they start, once all that they need at run time is fetched.
  {{template "preamble" .}}
      echo 'allprojects { tasks.withType(Test) { doFirst { classpath.files; throw new StopExecutionException() } } }' >~/fetch.gradle
      {{$gradle}} --no-daemon --init-script ~/fetch.gradle test
  {{- $report = ""}}
  {{- else}}
  # A dry run also fetches what the tests need only at run time.
  {{template "preamble" .}}
      {{$gradle}} --no-daemon test --test-dry-run{{$report}}
  {{- end}}
  command:
    {{- if .Builds}}
    build: {{template "gradle-build" .}} # one JDK runs Gradle, and another is the build's toolchain
    {{- else}}
    image: {{template "gradle-image" .}}{{.GradleJDK}}
    {{- end}}
    network: none
    {{- template "cwd" .}}
    caches:
      - {volume: {{yaml (.OwnVolume "gradle")}}, path: ~/.gradle/caches/modules-2}
      - {volume: {{yaml (.OwnVolume "gradle-wrapper")}}, path: ~/.gradle/wrapper}
    # Without --rerun, tests that are up to date would not run.
    run: {{$gradle}} --no-daemon --offline --no-build-cache --continue test --rerun{{if isBefore .GradleVersion "7.6"}}-tasks{{end}}{{with $report}} "$@"{{.}}{{end}}
  results_from: {{yaml (.Glob "**/build/test-results/**/TEST-*.xml")}}
  {{- if $report}}
  coverage_from: {{yaml (.Glob "**/build/reports/jacoco/test/*.xml")}}
  {{- end}}
  min_tests: 1
{{/* Gradle's own image has git. */ -}}
{{define "gradle-image"}}{{if not (.Has "gradlew")}}gradle:9-jdk{{else if .NeedsRepository}}gradle:jdk{{else}}eclipse-temurin:{{end}}{{end -}}
{{define "gradle-build"}}{context: {{yaml .BuildContext}}, args: {JAVA: {{yaml .GradleJDK}}}}{{end -}}
