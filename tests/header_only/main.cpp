#include <elevation/tiers/exits.hpp>

#include <cstdio>

#include "under_engine_macros.hpp"

int main() {
    const std::array<std::uint8_t, 3> level{0, 0, 1};
    const elevation::Tiers tiers{.size = {3, 1}, .level = {level.data(), {3, 1}}};
    std::array<std::uint8_t, 3> exits{};
    elevation::Workspace workspace;
    const bool baked = static_cast<bool>(elevation::bake_exits(tiers, {exits.data(), tiers.size}, workspace));
    std::printf("back end: %s\n", elevation::name_of(workspace.backend()));
    return baked && exits == std::array<std::uint8_t, 3>{0x01, 0x10, 0x00} && works_under_engine_macros() ? 0 : 1;
}
