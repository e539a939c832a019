#include "engine_macros.hpp"

#include <elevation/elevation.hpp>

#include "under_engine_macros.hpp"

#define Status int // NOLINT: as Xlib does, which may follow our headers.

bool works_under_engine_macros() {
    const elevation::Tiers flat{.size = {2, 1}};
    std::array<std::uint8_t, 2> exits{};
    elevation::Workspace workspace;
    return elevation::bake_exits(flat, {exits.data(), flat.size}, workspace) && max(exits[0], exits[1]) == 0x10;
}
