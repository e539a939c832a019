#include "cli/router.hpp"

#include <fmt/format.h>

namespace elevation::cli {

Router::Router(const Map& map, const MoverFiles& files, std::int32_t side, const Limits& limits)
    : loaded_(read_mover(map, files, workspace_, side)), limits_(limits) {
    const std::uint64_t tiles = map.size.area();
    if (tiles * PathSearch::bytes_per_place > limits.max_bytes) {
        throw std::runtime_error{
            fmt::format("a search of this map needs {} bytes of memory, over the limit of {}: raise "
                        "--max-memory",
                        tiles * PathSearch::bytes_per_place, limits.max_bytes)};
    }
    search_ = must(PathSearch::create(mover()));
    // Jump points can pick another route of the same cost, so they are made at once or never: on a large map, never.
    if (constexpr std::uint64_t quick_to_index = 1U << 22U; tiles <= quick_to_index) {
        jumps_ = must(JumpPoints::create(mover()));
    }
}

std::optional<std::uint32_t> Router::find(Tile start, Tile goal) {
    const Size size = loaded_.tiers.size;
    for (const Tile end : {start, goal}) {
        if (!size.contains(end)) {
            throw std::runtime_error{
                fmt::format("({}, {}) is off the map, which is {} x {} tiles", end.x, end.y, size.width, size.height)};
        }
    }
    // Landmarks change no route, so they wait until searching has taken about as long as making them does.
    const std::uint64_t tiles = size.area();
    if (!landmarks_ && expanded_ > 2 * tiles && tiles * Landmarks::bytes_per_place <= limits_.max_bytes) {
        expanded_ = 0;
        if (Result<Landmarks> made = Landmarks::create(mover(), workspace_)) {
            landmarks_ = *std::move(made);
        }
    }
    const PathOptions options{.landmarks = landmarks_ ? &*landmarks_ : nullptr,
                              .jump_points = jumps_ ? &*jumps_ : nullptr,
                              .or_nearest = false};
    const PathResult found = must(find_path(mover(), start, goal, route_, search_, options));
    expanded_ += found.expanded;
    return found.has_route() ? std::optional{found.cost} : std::nullopt;
}

void add_side_option(Command& command, std::int32_t& side) {
    command.value("--side", "N", "The unit is N x N tiles, and is placed by its south-west one [1]", side);
}

} // namespace elevation::cli
