// Compiled header-only for two instruction sets, so that their symbols can be compared. It is never run.

#include <elevation/tiers/exits.hpp>

bool probe(const elevation::Tiers& tiers, elevation::Grid<std::uint8_t> exits) {
    elevation::Workspace workspace;
    return workspace.set_backend(elevation::best_backend()) && elevation::bake_exits(tiers, exits, workspace);
}
