#include <elevation/tiers/fog.hpp>
#include <elevation/tiers/regions.hpp>
#include <elevation/tiers/spread.hpp>

#include "support/outcomes.hpp"

namespace elevation::test {
namespace {

template <class T>
T moved_from(Result<T> made) {
    REQUIRE(made);
    const T taken = std::move(*made);
    return std::move(*made);
}

} // namespace

TEST_CASE("a moved-from fog, spread or regions says what it is") {
    Workspace workspace;
    const Tiers tiers{{4, 4}};
    const auto says_so = [](const auto& outcome) { return fails(outcome, ErrorCode::invalid_argument, "moved from"); };

    Fog fog = moved_from(Fog::create(tiers));
    CHECK(says_so(fog.add(0, {}, workspace)));
    CHECK(says_so(fog.move({}, {}, workspace)));
    CHECK(says_so(fog.remove({}, workspace)));
    CHECK(says_so(fog.update(tiers, everywhere, workspace)));
    CHECK(says_so(fog.write(0, {}, workspace)));
    CHECK(says_so(fog.save()));

    Spread spread = moved_from(Spread::create(tiers.size));
    CHECK(says_so(spread.add({.footprint = Rect::at({1, 1})})));
    CHECK(says_so(spread.step(tiers, workspace)));
    CHECK(says_so(spread.save()));

    Regions regions = moved_from(Regions::create(tiers, workspace));
    CHECK(says_so(regions.update(tiers, everywhere, workspace)));
    CHECK(says_so(regions.would_seal(everywhere, workspace)));
    CHECK(says_so(regions.write({}, workspace)));
}

} // namespace elevation::test
