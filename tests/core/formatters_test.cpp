#include <elevation/formatters.hpp>

#include "support/outcomes.hpp"

namespace elevation::test {

TEST_CASE("fmt prints values as error messages do, and applies a format to each number") {
    CHECK(fmt::format("{} {} {}", Tile{-1, 2}, Corner{3, 4}, Size{5, 6}) == "(-1, 2) (3, 4) 5 x 6");
    CHECK(fmt::format("{}", Rect{1, 2, 3, 4}) == Error{ErrorCode::io, Rect{1, 2, 3, 4}}.message());
    CHECK(fmt::format("{:.1f} {}", Point3{1, 2.26, 3}, Float3{0.1F, 0, 1}) == "(1.0, 2.3, 3.0) (0.1, 0, 1)");
    CHECK(fmt::format("{:>6}: {}", Backend::neon, Error{ErrorCode::io, "full"}) == "  neon: full");
}

} // namespace elevation::test
