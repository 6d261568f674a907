Feature: Cart

  Background:
    Given a cart

  Scenario: passes
    Then 1 and 1 make 2

  Scenario: sums
    Then 1 and 1 make 3

  Scenario: refunds
    Then a refund is pending
