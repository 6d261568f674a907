@test "passes" {
  true
}

@test "skipped" {
  skip "no printer"
}
