RSpec.describe "till" do
  it("passes") { expect(1 + 1).to eq(2) }
  it("skipped") { skip "no printer" }
end
