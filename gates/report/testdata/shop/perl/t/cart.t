use strict;
use Test::More;

ok(1, "passes");
is(1 + 1, 3, "sums");    # fails: sums
SKIP: { skip "no printer", 1 }
TODO: { local $TODO = "not built"; ok(0, "refunds") }
subtest stock => sub {
    ok(1, "opens");
    is(0, 1, "counts");    # fails: counts
    done_testing;
};
done_testing;
