RSpec.describe "cart" do
  after(:context) do
    raise "cannot close" # fails: cannot close
  end

  it "sums" do
    puts "adding"
    expect(1 + 1).to eq(3) # fails: sums
  end

  it "refunds" do
    pending "not built"
    raise "no refunds"
  end
end
