#include "elevation.hpp"

#include <cstdio>

bool ramp_joins_the_levels(elevation::Workspace& workspace);

int main() {
    elevation::Workspace workspace;
    const elevation::Tiers flat{.size = {2, 1}};
    std::array<std::uint8_t, 2> exits{};
    const bool baked = elevation::bake_exits(flat, {exits.data(), flat.size}, workspace) && exits[0] == 1;
    std::printf("back end: %s\n", elevation::name_of(workspace.backend()));
    return baked && workspace.backend() != elevation::Backend::scalar && ramp_joins_the_levels(workspace) ? 0 : 1;
}
