#if defined(WITH_OWN_XSIMD)
#include <xsimd/xsimd.hpp>
static_assert(xsimd::batch<float>::size >= 4);
#endif

#include "elevation.hpp"

bool ramp_joins_the_levels(elevation::Workspace& workspace) {
    const std::array<std::uint8_t, 2> level{0, 1};
    const std::array<std::uint8_t, 2> ramp{1, 1};
    const elevation::Tiers tiers{{2, 1}, {level.data(), {2, 1}}, {ramp.data(), {2, 1}}};
    std::array<std::uint8_t, 2> exits{};
    return elevation::bake_exits(tiers, {exits.data(), tiers.size}, workspace) && exits[0] == 1;
}
