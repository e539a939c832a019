#pragma once

#include <elevation/city/road.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/underground/dig.hpp>

namespace elevation {

/// Where roads are built. It owns nothing. Each grid of samples is absent or has the size of the heights. The water's
/// grids may be those of the ground before any road.
struct RoadGround {
    /// Its heights are metres at corners, within 100 km of zero. A tunnel needs its `holes`. A road may follow locked
    /// ground, span it or bore under it, and never moves it.
    EditableGround surface{};
    double cell_size = 0; ///< The width of a tile in metres.

    Samples<const float> water{};      ///< The surface of rivers and lakes, as `write_water` has it: missing where dry.
    Samples<const float> ponds{};      ///< Likewise, of water that a road must stay above but may fill in.
    std::optional<double> sea_level{}; ///< No roadway is lower, in a tunnel or out of one.

    Samples<const std::uint8_t> directions{}; ///< From `find_flow_directions`. With `runoff`, they give the streams.
    Samples<const float> runoff{};            ///< From `accumulate_runoff`.

    Samples<const float> water_table{}; ///< Its depth, as `Land` has it. Absent: out of reach.
    Underground* underground = nullptr; ///< Prices the digging, holds lines to keep clear of, and takes the tunnels.

    /// The bits of `surface.blocked` that are obstacles, such as the buildings of `build_site`. A road bores under one
    /// or is refused, and never moves its ground.
    std::uint8_t stops = blocked_by::obstacle;
};

class RoadNetwork;

/// The streams and ponds that the shape of the land implies, for a game that runs no water of its own.
struct RoadDrainage {
    CornerLayer<float> ponds{}; ///< Every hollow, full to the brim.
    CornerLayer<std::uint8_t> directions{};
    CornerLayer<float> runoff{};

    /// Reads the heights, the cell size and the sea level. It takes time in proportion to the map, so do it once.
    /// Give it any roads that are `built`: it then reads the ground as it was before them, or else it would take their
    /// embankments for dams.
    [[nodiscard]] ELEVATION_API static Result<RoadDrainage> create(const RoadGround& ground, Workspace& workspace,
                                                                   const RoadNetwork* built = nullptr);

    /// `ground`, with views of these three.
    [[nodiscard]] RoadGround added_to(RoadGround ground) const {
        ground.ponds = ponds;
        ground.directions = directions;
        ground.runoff = runoff;
        return ground;
    }
};

/// A pier of an earlier bridge, as a new road leaves it: built again beside the road if it stood in its way, or in the
/// same place with a new `foot` if the road's earthworks move the ground there.
struct MovedPier {
    std::uint32_t index = 0; ///< In `RoadNetwork::piers`.
    Pier pier{};
};

/// A preview of one road: what it would cost, and exactly what it would do.
struct RoadPlan {
    std::uint32_t number = 0; ///< The road's, once it is built.
    Road road{};
    Buffer<RoadStation> stations{}; ///< At each bend, pin and crossing, and evenly between them.
    Buffer<RoadStructure> structures{};
    Buffer<Pier> piers{};
    Buffer<MovedPier> moved_piers{};
    Buffer<RoadCulvert> culverts{};
    Buffer<RoadCrossing> crossings{};
    Buffer<Tile> portals{}; ///< The tiles that become holes.
    Earthworks grading{};   ///< The samples that move. Its own bill is empty.

    std::optional<DigPlan> dig{}; ///< With an underground: the same, and the tunnels.
    std::uint64_t revision = 0;   ///< Of the network that it was planned on.
};

/// The roads' tunnels are the conduits of kind `tunnel` from this id up, in the order of `RoadNetwork::structures`.
inline constexpr std::uint32_t first_road_conduit = 1U << 21U;

inline constexpr std::size_t max_roads = std::size_t{1} << 20U;

namespace detail {

/// Where a road's share of each list ends.
struct RoadRecord {
    std::size_t stations = 0;
    std::size_t structures = 0;
    std::size_t piers = 0;
    std::size_t moved_piers = 0;
    std::size_t culverts = 0;
    std::size_t crossings = 0;
    std::size_t graded = 0;
    Rect tiles{};               ///< Around its centreline.
    Rect works{};               ///< Around the samples that it graded.
    std::uint64_t revision = 0; ///< Never used twice.
    std::uint64_t stroke = 0;   ///< Of the history that it was built in, or 0.
};

/// Roads that were undone stay at the end of each list, until another is built.
struct NetworkState {
    Size tiles{};
    double cell_size = 0;
    std::size_t built = 0;
    std::uint64_t revisions = 0;
    Buffer<Road> roads;
    Buffer<RoadRecord> records;
    Buffer<RoadStation> stations;
    Buffer<RoadStructure> structures;
    Buffer<Pier> piers;
    Buffer<MovedPier> moved_piers; ///< Each holds the place where its pier is not.
    Buffer<RoadCulvert> culverts;
    Buffer<RoadCrossing> crossings;
    Buffer<GradedSample> graded; ///< By these, a later road knows the ground as it was.

    [[nodiscard]] RoadRecord before(std::size_t road) const { return road == 0 ? RoadRecord{} : records[road - 1]; }
    [[nodiscard]] RoadRecord ends() const { return before(roads.empty() ? 0 : built); }
};

} // namespace detail

/// The roads of one map, numbered from 0 in the order that they were built. A later road never changes the profile of
/// an earlier one, and where it moves the ground that carries one, that keeps its grade. Spans last until the next
/// `build`.
class RoadNetwork {
public:
    RoadNetwork() = default;

    /// With no roads. `cell_size` is the width of a tile in metres.
    [[nodiscard]] ELEVATION_API static Result<RoadNetwork> create(Size tiles, double cell_size,
                                                                  Allocator allocator = {});

    /// Finds a profile within the road's standard, and takes bridges and tunnels where they cost less than earthworks
    /// or where nothing else will do. It changes nothing, and takes time in proportion to the road. Where there is no
    /// such road, the error is `impossible`, and names the road, the place and the limit. The plan's memory comes from
    /// the workspace's allocator.
    [[nodiscard]] ELEVATION_API Result<RoadPlan> plan(const RoadGround& ground, const RoadDesign& design,
                                                      Workspace& workspace, const RoadOptions& options = {}) const;

    /// Carries out all of a plan or none, as one stroke of `history`, and returns the tiles that it changed. It refuses
    /// if the network, or the ground under the road, has changed since the plan was made.
    [[nodiscard]] ELEVATION_API Result<Rect> build(const RoadPlan& plan, const RoadGround& ground,
                                                   DigHistory* history = nullptr);

    /// Call these in place of the history's own. They undo or redo one stroke, whatever made it, above and below
    /// ground, and the road too if it was one.
    [[nodiscard]] ELEVATION_API Result<Rect> undo(const RoadGround& ground, DigHistory& history);
    [[nodiscard]] ELEVATION_API Result<Rect> redo(const RoadGround& ground, DigHistory& history);

    [[nodiscard]] Size size() const { return state_.tiles; }
    [[nodiscard]] double cell_size() const { return state_.cell_size; }

    [[nodiscard]] std::span<const Road> roads() const {
        return {state_.roads.data(), detail::smaller(state_.built, state_.roads.size())};
    }

    /// None if there is no such road.
    [[nodiscard]] std::span<const RoadStation> stations_of(std::size_t road) const {
        if (road >= roads().size()) {
            return {};
        }
        const std::size_t first = state_.before(road).stations;
        return {state_.stations.data() + first, state_.records[road].stations - first};
    }

    /// These are in the order of their roads, and along each.
    [[nodiscard]] std::span<const RoadStructure> structures() const {
        return {state_.structures.data(), state_.ends().structures};
    }
    [[nodiscard]] std::span<const Pier> piers() const { return {state_.piers.data(), state_.ends().piers}; }
    [[nodiscard]] std::span<const RoadCrossing> crossings() const {
        return {state_.crossings.data(), state_.ends().crossings};
    }

    /// In the order of their roads.
    [[nodiscard]] std::span<const RoadCulvert> culverts() const {
        return {state_.culverts.data(), state_.ends().culverts};
    }

    /// The library's own.
    [[nodiscard]] detail::NetworkState& internal() { return state_; }
    [[nodiscard]] const detail::NetworkState& internal() const { return state_; }

private:
    detail::NetworkState state_;
};

/// Writes 1 on each tile that a road or a bridge covers any part of, and 0 on the rest, for `SiteInputs::roads` or as
/// the `locked` of a brush. `out` has the network's size. Call it again after `build`, `undo` and `redo`.
[[nodiscard]] ELEVATION_API Status mark_roads(const RoadNetwork& network, Grid<std::uint8_t> out);

inline constexpr std::string_view roads_tag = "ROAD";

/// Puts the network among the chunks of a map of the same size, in place of any that was there. Call it before saving
/// the map. What could be undone or redone is not kept.
[[nodiscard]] ELEVATION_API Status store_roads(Map& map, const RoadNetwork& network);

/// Reads it back. The error is `not_found` if the map has none.
[[nodiscard]] ELEVATION_API Result<RoadNetwork> load_roads(const Map& map, const Limits& limits = {},
                                                           Allocator allocator = {});

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/network/building.ipp>
#include <elevation/detail/network/marking.ipp>
#include <elevation/detail/network/planning.ipp>
#include <elevation/detail/network/saving.ipp>
#endif
