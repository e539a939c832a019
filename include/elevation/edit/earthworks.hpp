#pragma once

#include <elevation/core/workspace.hpp>
#include <elevation/edit/history.hpp>
#include <elevation/survey/roads.hpp>

namespace elevation {

/// Money for each cubic metre.
struct EarthworkPrices {
    double cut = 8;      ///< Dug.
    double fill = 6;     ///< Placed and compacted.
    double wet_cut = 25; ///< On top of `cut`, below the water table.
    double haul = 10;    ///< Brought in or carted off: the difference between cut and fill.
};

struct GradingOptions {
    double cut_slope = 100; ///< Percent at which the sides of a cutting rise; above 0.
    double fill_slope = 50; ///< Percent at which the sides of an embankment fall; above 0.
    double verge = 0;       ///< Metres of level ground beyond the edge. At 1.5 cells, no triangle under the work tilts.
    double max_reach = 200; ///< Metres beyond the verge at which a side slope that has not met the ground is cut short.
    EarthworkPrices prices{};
    Samples<const float> water_table{};  ///< Its depth at each sample, as `Land` has it. Absent: out of reach.
    Samples<const float> filled{};       ///< From `fill_depressions`, to know where water gathers. Absent: nowhere.
    std::optional<double> flood_level{}; ///< Metres. Work that ends up lower is at risk.
};

/// Volumes are in cubic metres. Each sample stands for the ground within half a cell of it.
struct Bill {
    double cut = 0;
    double fill = 0;
    double wet_cut = 0; ///< The part of `cut` that is below the water table.
    double cost = 0;
    bool exposes_groundwater = false;  ///< `wet_cut` is above 0.
    bool flood_risk = false;           ///< Part of the pad or road is under `flood_level`, or under a hollow's water.
    bool needs_retaining_wall = false; ///< A side slope was cut short at `max_reach`.
};

struct GradedSample {
    std::int32_t column = 0;
    std::int32_t row = 0;
    float before = 0;
    float after = 0;
};

/// A preview of a job: what it would cost, and exactly what it would do.
struct Earthworks {
    Bill bill{};
    std::optional<double> pad_height{}; ///< Metres; for pads.
    Buffer<GradedSample> samples{};     ///< Each one under the work or its side slopes, once. None is missing.
    Rect area{};                        ///< The tiles that touch them.
    Size grid{};                        ///< The size of the heights that it was planned on.
};

/// The most points that the outline of a pad may have.
inline constexpr std::size_t max_outline_points = 4096;

/// Plans a level pad at `height`, or with none, at the height that balances cut and fill, side slopes included.
/// `outline` is a simple polygon on the map, in tiles, either way round. Side slopes run out until they first meet the
/// ground. Nothing is changed, and the result's memory comes from the workspace's allocator.
[[nodiscard]] ELEVATION_API Result<Earthworks> plan_pad(Samples<const float> heights, double cell_size,
                                                        std::span<const Point2> outline, std::optional<double> height,
                                                        Workspace& workspace, const GradingOptions& options = {});

/// Plans a road of `width` metres that follows `profile`, such as `fit_profile` gives. It is level from side to side,
/// and round at its ends. Where its side slopes meet each other, as between hairpins, they share the difference.
/// A road that is under two cells wide with its verges levels every triangle under its centreline, and is billed by
/// its own cross-sections, so that neither depends on where it lies between the samples.
[[nodiscard]] ELEVATION_API Result<Earthworks> plan_road(Samples<const float> heights, double cell_size,
                                                         std::span<const Station> profile, double width,
                                                         Workspace& workspace, const GradingOptions& options = {});

/// Whether the plan can be carried out: the ground that it grades is as it was, and it moves no locked tile.
[[nodiscard]] ELEVATION_API Status validate(const Earthworks& plan, const EditableGround& ground);

/// Carries out a plan that passes `validate`, as one stroke of `history`, and returns its `area`. The centres of those
/// tiles, if the ground has any, move to the mean of their corners.
[[nodiscard]] ELEVATION_API Result<Rect> apply_earthworks(const Earthworks& plan, const EditableGround& ground,
                                                          History* history = nullptr);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/earthworks.ipp>
#endif
