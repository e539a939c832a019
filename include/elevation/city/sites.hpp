#pragma once

// Where a building can stand, what its foundation costs there, and building it. Positions are in tiles, and heights and
// lengths in metres. A plan's memory comes from the workspace's allocator.

#include <elevation/core/map.hpp>
#include <elevation/underground/dig.hpp>

namespace elevation {

/// All that is known of the ground. It owns nothing, and only `heights` and `cell_size` must be set.
struct SiteInputs {
    Samples<const float> heights{};
    double cell_size = 0;

    /// As `Land` has them, of the size of `heights`. Absent: all is buildable, and water is out of reach.
    Samples<const float> buildability{};
    Samples<const float> water_table{};

    const Underground* underground = nullptr; ///< Gives the soil, and the lines and tunnels to keep clear of.
    DigMaterial soil = DigMaterial::clay;     ///< All the way down, if there is no `underground`. Any earth.

    Tiers tiers{};                     ///< A building takes open, buildable tiles of one level, and no ramp.
    Grid<const std::uint8_t> holes{};  ///< Non-zero where a tile has no ground.
    Grid<const std::uint8_t> locked{}; ///< A locked tile is neither built on nor moved by a side slope.
    std::uint8_t locked_by = 0xFF;     ///< The bits of `locked` that lock.
    Grid<const std::uint8_t> roads{};  ///< As `mark_roads` writes it. Its tiles are locked too.

    /// The layers that the map has now. The ground under its obstacles, and so under its buildings, is locked.
    [[nodiscard]] static SiteInputs of(const Map& map) {
        return {.heights = map.smooth,
                .cell_size = map.cell_size,
                .tiers = map.tiers(),
                .holes = map.holes,
                .locked = map.blocked,
                .locked_by = blocked_by::obstacle};
    }
};

struct BuildingDesign {
    /// Its footprint: a simple polygon, either way round, in metres east and north of the point that places it.
    std::span<const Point2> outline{};

    double bearing = 0;  ///< Degrees by which it is turned clockwise about that point.
    double load = 30;    ///< Kilopascals over its footprint, about 15 a storey; above 0.
    double basement = 0; ///< Metres dug out below its floor: 0 to 1,000.

    std::uint8_t blocks = blocked_by::obstacle; ///< The bits of `blocked` that its tiles get when it is built.
};

/// A footprint that is placed by its middle: `width` from west to east, and `length` from south to north.
[[nodiscard]] constexpr std::array<Point2, 4> rectangular_outline(double width, double length) {
    return {{{-width / 2, -length / 2}, {width / 2, -length / 2}, {width / 2, length / 2}, {-width / 2, length / 2}}};
}

struct SitePrices {
    DigPrices earth{};         ///< Of these, `dig`, `wet_cut`, `haul` and the `place` of fill count.
    double footing = 150;      ///< A square metre of footing or raft.
    double pile = 120;         ///< A metre of pile, which carries 500 kN.
    double waterproofing = 60; ///< A square metre of floor or wall below the water table.
};

struct SiteOptions {
    double least_buildability = 0; ///< Every sample of its tiles must be above 0 and at least this; up to 1.
    double max_step = 3;           ///< The most metres between the floor and the ground under it.

    double cut_slope = 100; ///< These three are as in `GradingOptions`.
    double fill_slope = 50;
    double verge = 0;
    double max_reach = 20; ///< Metres beyond the verge within which the side slopes must meet the ground.

    /// The kilopascals that each earth bears. Soil bears half as much when it is wet.
    PerMaterial<double> strength{{0, 50, 100, 150, 300, 600, 3000, 60}};

    double footing_depth = 0.8; ///< Metres below the lowest floor: 0 to 1,000.
    double clearance = 0.5;     ///< Metres that footings and piles stay above a line or a tunnel: 0 to 1,000.
    SitePrices prices{};
};

/// It is measured on the drawn ground, more finely than the samples, so it holds for a house smaller than a cell.
struct SiteBill {
    PerMaterial<double> dug{}; ///< Cubic metres: the pad, its side slopes, the basement and the footings.
    double cut = 0;            ///< The sum of `dug`.
    double wet_cut = 0;        ///< The part of `cut` that is below the water table.
    double fill = 0;
    double footing_area = 0; ///< Square metres.
    double pile_length = 0;  ///< Metres, of all piles together.
    double wet_area = 0;     ///< Square metres of floor and wall below the water table.

    double cut_cost = 0; ///< These three follow the slope,
    double fill_cost = 0;
    double haul_cost = 0;
    double footing_cost = 0; ///< these two the soil,
    double pile_cost = 0;
    double pumping_cost = 0; ///< and these two the water table.
    double waterproofing_cost = 0;
    double cost = 0; ///< The sum of the seven.
};

/// A preview of a building on its site: what its foundation would cost, and exactly what building it would do.
struct SitePlan {
    Point2 at{};
    Buffer<Point2> outline{}; ///< On the map, in tiles.
    Buffer<Tile> tiles{};     ///< Those that it covers any part of.
    double floor = 0;         ///< The mean height of the ground under it.
    double lowest = 0;        ///< Of that ground. Walls that are drawn down to here leave no gap.
    SiteBill bill{};

    Earthworks grading{};         ///< Levels the samples under it.
    std::optional<DigPlan> dig{}; ///< With an underground: the same, and the basement.
    std::uint8_t blocks = 0;
};

/// Plans `building` with its point at `at`. Where it cannot stand the error is `impossible`, and names the place and
/// the cause. Nothing is changed.
[[nodiscard]] ELEVATION_API Result<SitePlan> plan_site(const SiteInputs& inputs, const BuildingDesign& building,
                                                       Point2 at, Workspace& workspace,
                                                       const SiteOptions& options = {});

struct SiteSearchOptions {
    double tolerance = 100;               ///< How far the building may move, in metres.
    std::optional<double> grid_spacing{}; ///< Metres between the nodes that it may stand at. None: one tile.
    Point2 grid_origin{};                 ///< One of those nodes, in tiles.
    SiteOptions site{};
};

/// The most nodes that may lie across the part of the map that a search covers.
inline constexpr std::int64_t max_site_search_nodes = std::int64_t{1} << 16;

/// The plan at the node nearest to `point` at which `plan_site` succeeds, or none within the tolerance. Of nodes that
/// are equally near, the southernmost wins and then the westernmost. `point` may be off the map. It reads only the
/// ground out to that node, and keeps nothing, so it can follow a cursor over ground that is being edited.
[[nodiscard]] ELEVATION_API Result<std::optional<SitePlan>> find_site(const SiteInputs& inputs,
                                                                      const BuildingDesign& building, Point2 point,
                                                                      Workspace& workspace,
                                                                      const SiteSearchOptions& search = {});

/// Grades the site and sets `blocks` on its tiles, as one stroke of `history`, and returns the tiles that changed.
/// `ground` needs `blocked` unless `blocks` is 0. It refuses, and changes nothing, if what it grades has changed since
/// the plan was made, or a tile has been taken or locked.
[[nodiscard]] ELEVATION_API Result<Rect> build_site(const SitePlan& plan, const EditableGround& ground,
                                                    History* history = nullptr);

/// The same for a plan that was made with an underground, in which it digs the basement too.
[[nodiscard]] ELEVATION_API Result<Rect> build_site(const SitePlan& plan, Underground& underground,
                                                    const EditableGround& ground, DigHistory* history = nullptr);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/sites/sites.ipp>
#endif
