#pragma once

#include <elevation/core/limits.hpp>
#include <elevation/move/path.hpp>

#include "cli/mover_files.hpp"

namespace elevation::cli {

/// Finds routes on one map, for `path` and `render`. The map must outlive it.
class Router {
public:
    Router(const Map& map, const MoverFiles& files, std::int32_t side, const Limits& limits);

    /// The cost of a shortest route, or nothing if there is none. Throws if an end is off the map.
    [[nodiscard]] std::optional<std::uint32_t> find(Tile start, Tile goal);

    /// The last one found.
    [[nodiscard]] std::span<const Place> route() const { return route_; }

    [[nodiscard]] Mover mover() const { return loaded_.mover(); }

private:
    Workspace workspace_;
    LoadedMover loaded_;
    Limits limits_;
    PathSearch search_;
    std::optional<JumpPoints> jumps_;
    std::optional<Landmarks> landmarks_;
    std::uint64_t expanded_ = 0; ///< Since landmarks were last considered.
    Buffer<Place> route_;
};

/// `--side`.
void add_side_option(Command& command, std::int32_t& side);

} // namespace elevation::cli
