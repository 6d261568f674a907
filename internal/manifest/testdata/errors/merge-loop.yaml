suites: &a
  <<: *a
  gates: []
