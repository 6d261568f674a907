suite:
  gates: []
