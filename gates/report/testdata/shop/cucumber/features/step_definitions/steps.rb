Given(/^a cart$/) {}
Then(/^a refund is pending$/) { pending }
Then(/^(\d) and (\d) make (\d)$/) do |a, b, sum|
  raise "the sum is wrong" unless a.to_i + b.to_i == sum.to_i
end
