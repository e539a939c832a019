#include "peers/routers.hpp"

#if ELEVATION_BENCH_TCOD

#include <elevation/tiers/direction.hpp>

#include <libtcod/path.h>

#include <memory>

namespace elevation::bench {
namespace {

/// 0 forbids the step.
float tcod_step_cost(int from_x, int from_y, int to_x, int to_y, void* exits) {
    constexpr std::uint8_t bits[3][3]{{0x20, 0x40, 0x80}, {0x10, 0, 0x01}, {0x08, 0x04, 0x02}};
    const std::uint8_t ways = (*static_cast<const Grid<const std::uint8_t>*>(exits))[{from_x, from_y}];
    return (ways & bits[to_y - from_y + 1][to_x - from_x + 1]) != 0 ? 1.0F : 0.0F;
}

} // namespace

std::vector<Peer> tcod_routers(Grid<const std::uint8_t> exits, std::span<const Trip> trips, std::size_t& arrivals) {
    const auto grid = std::make_shared<Grid<const std::uint8_t>>(exits);
    const std::shared_ptr<TCOD_Path> path{
        TCOD_path_new_using_function(exits.width(), exits.height(), tcod_step_cost, grid.get(), 1.4F),
        TCOD_path_delete};
    return {{"libtcod", [grid, path, trips, &arrivals] {
                 arrivals = 0;
                 for (const auto& [start, goal] : trips) {
                     arrivals += TCOD_path_compute(path.get(), start.x, start.y, goal.x, goal.y) ? 1U : 0U;
                 }
             }}};
}

} // namespace elevation::bench

#else

std::vector<elevation::bench::Peer> elevation::bench::tcod_routers(Grid<const std::uint8_t> /*exits*/,
                                                                   std::span<const Trip> /*trips*/,
                                                                   std::size_t& /*arrivals*/) {
    return {};
}

#endif
