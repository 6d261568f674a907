{{template "head" .}}
  {{template "preamble" .}}
      cmake -S . -B out/cmake
      cmake --build out/cmake --parallel "$(getconf _NPROCESSORS_ONLN)"
  command:
    build: {{yaml .BuildContext}} # add your system packages to the Dockerfile there
    network: none
    {{- template "cwd" .}}
    run: ctest --test-dir out/cmake --output-on-failure --output-junit "$PWD/out/ctest.xml"
  results_from: {{yaml (.Glob "out/ctest.xml")}}
  min_tests: 1
