@test "sums" {
  echo adding
  [ $((1 + 1)) -eq 3 ] # fails: sums
}
