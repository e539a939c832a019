#pragma once

#include <elevation/live/live_map.hpp>
#include <elevation/move/path.hpp>
#include <elevation/water/simulation.hpp>

namespace web {

using namespace elevation;

/// The page meshes the whole map again after each edit, which stays quick up to this many tiles a side.
inline constexpr std::int32_t largest_side = 256;

/// The width of a tile as the water has it, whatever the map's scale, so that it flows as fast on every map.
inline constexpr double metres_a_tile = 4;

/// Each grows when its subject changes, so that the page fetches only what is stale.
struct Revisions {
    std::uint32_t ground = 0;
    std::uint32_t water = 0;
    std::uint32_t unit = 0; ///< Its tile, its sight or its route.
};

/// A map with one unit and some water on it.
class Playground {
public:
    /// If it fails, the map that was there stays.
    Status open(Map map);

    /// Sends the unit to `tile`, or as near as it can get.
    Result<PathResult> order(Tile tile);

    Status paint_cliffs(Tile centre, std::int32_t radius, CliffTool tool, std::int32_t level);
    Status carve_ramp(Tile centre);
    Status sculpt(const Brush& brush);
    Status end_stroke() { return live_.end_stroke(); }
    Status undo() { return follow(live_.undo(workspace_)); }
    Status redo() { return follow(live_.redo(workspace_)); }

    /// Tops up a pool round `centre` to a little above the ground there.
    Status pour(Point2 centre);
    Status drain();

    /// Walks the unit, and lets the water run.
    Status advance(double seconds);

    [[nodiscard]] const LiveMap& live() const { return live_; }
    [[nodiscard]] const History& history() { return *live_.history(); }
    [[nodiscard]] const WaterSimulation& water() const { return water_; }
    [[nodiscard]] Workspace& workspace() { return workspace_; }
    [[nodiscard]] Revisions revisions() const { return revisions_; }
    [[nodiscard]] bool is_flowing() const { return is_flowing_; }

    /// What is left of it, from the unit's own tile. Never empty once a map is open.
    [[nodiscard]] std::span<const Place> route() const { return {route_.data() + step_, route_.size() - step_}; }
    [[nodiscard]] Tile unit_tile() const { return route_[step_].tile; }
    [[nodiscard]] Point2 unit_position() const;

    /// High ground up a ramp from where the unit began, if the map has any.
    [[nodiscard]] std::optional<Tile> lookout() const { return lookout_; }

private:
    Status follow(const Result<Rect>& edit);
    Status stand_at(Tile tile);
    Status walk(double seconds);

    Workspace workspace_;
    LiveMap live_;
    WaterSimulation water_;
    PathSearch search_;
    Buffer<Place> route_;
    std::size_t step_ = 0; ///< In `route_`.
    double stride_ = 0;    ///< The tiles walked from there toward the next place.
    ViewerId viewer_{};
    std::optional<Tile> lookout_;
    bool is_flowing_ = false;
    Revisions revisions_;
};

} // namespace web
