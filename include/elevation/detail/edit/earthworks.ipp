#pragma once

// Grading spreads outwards from the work, sample by sample, for as long as the ground has to move. So a side slope
// ends where it first meets the ground, and a steep hill farther off is left alone.

#include <elevation/edit/earthworks.hpp>

#include <elevation/detail/edit/earthwork_shapes.hpp>
#include <elevation/detail/edit/section_volumes.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::survey {

[[nodiscard]] inline Status require_grading(Samples<const float> heights, double cell_size,
                                            const GradingOptions& options) {
    ELEVATION_TRY(require_ground(heights, cell_size));
    ELEVATION_TRY(require_between("cut_slope", options.cut_slope, 1e-3, largest_measure));
    ELEVATION_TRY(require_between("fill_slope", options.fill_slope, 1e-3, largest_measure));
    ELEVATION_TRY(require_amount("verge", options.verge));
    ELEVATION_TRY(require_amount("max_reach", options.max_reach));
    ELEVATION_TRY(require_amount("prices.cut", options.prices.cut));
    ELEVATION_TRY(require_amount("prices.fill", options.prices.fill));
    ELEVATION_TRY(require_amount("prices.wet_cut", options.prices.wet_cut));
    ELEVATION_TRY(require_amount("prices.haul", options.prices.haul));
    ELEVATION_TRY(allow_height("flood_level", options.flood_level));
    ELEVATION_TRY(allow_grid("water_table", options.water_table.cells(), heights.size()));
    return allow_grid("filled", options.filled.cells(), heights.size());
}

inline void add_up(const EarthworkPrices& prices, Bill& bill) {
    bill.cost = bill.cut * prices.cut + bill.fill * prices.fill + bill.wet_cut * prices.wet_cut +
                magnitude(bill.cut - bill.fill) * prices.haul;
    bill.exposes_groundwater = bill.wet_cut > 0;
}

template <class Shape>
class Grader {
public:
    Grader(Samples<const float> heights, double cell_size, Shape& shape, const GradingOptions& options,
           Scratch& scratch)
        : heights_(heights), cell_size_(cell_size), shape_(shape), options_(options), window_(shape.window()),
          seen_(scratch.take_grid<std::uint8_t>(window_.size())) {}

    /// Replaces the samples and the bill of `plan`.
    Status grade(Earthworks& plan) {
        plan.samples.clear();
        plan.bill = {};
        seen_.fill(0);
        Status status;
        bool has_ground = false;
        shape_.for_footprint([&](Tile at) {
            has_ground |= !is_missing(heights_.cells()[at]);
            consider(at, plan, status);
        });
        if (!has_ground) {
            return Error{ErrorCode::invalid_argument, "every height under the work is missing"};
        }
        Rect range{};
        for (std::size_t i = 0; i < plan.samples.size(); ++i) {
            const Tile at{plan.samples[i].column, plan.samples[i].row};
            range = range.joined(Rect::at(at));
            for_neighbours(heights_.size(), at, [&](Tile next, Direction) { consider(next, plan, status); });
        }
        add_up(options_.prices, plan.bill);
        plan.area = heights_.tiles_touching(range);
        plan.grid = heights_.size();
        return status;
    }

private:
    void consider(Tile at, Earthworks& plan, Status& status) {
        const float before = heights_.cells()[at];
        if (std::exchange(seen_[{at.x - window_.x0, at.y - window_.y0}], std::uint8_t{1}) != 0 || is_missing(before)) {
            return;
        }
        const Grade grade = shape_.grade(at, before);
        const auto after = static_cast<float>(grade.height);
        const bool on_work = grade.outside < 1e-9;
        plan.bill.flood_risk |= is_under_water(at, before, grade);
        if (!on_work && after == before) {
            return;
        }
        if (!on_work && grade.outside * cell_size_ > options_.max_reach) {
            plan.bill.needs_retaining_wall = true;
            return;
        }
        if (status) {
            status = plan.samples.push_back({at.x, at.y, before, after});
        }
        charge(at, double{before} - after, plan.bill);
    }

    /// A corner on the border has half a cell of ground around it.
    [[nodiscard]] double area_of(Tile at) const {
        const auto share = [this](std::int32_t index, std::int32_t count) {
            return heights_.placement() == Placement::corners && (index == 0 || index == count - 1) ? 0.5 : 1.0;
        };
        return cell_size_ * cell_size_ * share(at.x, heights_.size().width) * share(at.y, heights_.size().height);
    }

    void charge(Tile at, double depth, Bill& bill) const {
        (depth > 0 ? bill.cut : bill.fill) += magnitude(depth) * area_of(at);
        if (const float dry = options_.water_table.cells().value_or(at, missing_height); !is_missing(dry)) {
            bill.wet_cut += larger(depth - larger(dry, 0.0F), 0.0) * area_of(at);
        }
    }

    /// A narrow work may cover no sample, so those whose ground it touches speak for it.
    [[nodiscard]] bool is_under_water(Tile at, float before, const Grade& grade) const {
        constexpr double half_diagonal = 0.7072;
        if (grade.outside > half_diagonal) {
            return false;
        }
        const auto work = static_cast<float>(grade.work);
        const float pond = options_.filled.cells().value_or(at, missing_height);
        return (options_.flood_level && work < static_cast<float>(*options_.flood_level)) ||
               (!is_missing(pond) && pond > before && pond > work);
    }

    Samples<const float> heights_;
    double cell_size_;
    Shape& shape_;
    const GradingOptions& options_;
    Rect window_;
    Grid<std::uint8_t> seen_;
};

/// The spoil left over falls as the pad rises, so halving finds where there is none, to the last bit of a float.
inline Result<double> balance_pad(Samples<const float> heights, PadShape& pad, Grader<PadShape>& grader,
                                  Earthworks& plan) {
    float low = (std::numeric_limits<float>::max)();
    float high = -low;
    pad.for_footprint([&](Tile at) {
        if (const float ground = heights.cells()[at]; !is_missing(ground)) {
            low = smaller(low, ground);
            high = larger(high, ground);
        }
    });
    double best = 0;
    double least = (std::numeric_limits<double>::max)();
    for (std::int32_t round = 0; round < 42; ++round) {
        // Halving never reaches its own bounds, and a site that is level already lies at one of them.
        const float height = round == 0 ? low : round == 1 ? high : low / 2 + high / 2;
        pad.set_height(height);
        ELEVATION_TRY(grader.grade(plan));
        const double spoil = plan.bill.cut - plan.bill.fill;
        if (magnitude(spoil) < least) {
            best = height;
            least = magnitude(spoil);
        }
        if (spoil == 0 || (round >= 2 && (height == low || height == high))) {
            break;
        }
        if (round >= 2) {
            (spoil > 0 ? low : high) = height;
        }
    }
    return best;
}

template <class Visit>
void for_tiles_of(const GradedSample& sample, Samples<const float> heights, const Visit& visit) {
    for_samples(heights.tiles_touching(Rect::at({sample.column, sample.row})), visit);
}

inline void recentre(const EditableGround& ground, Tile tile) {
    const Grid<const float> corners = ground.heights.cells();
    if (!is_locked(ground, tile) && cell_has_ground(corners, tile) && !is_missing(ground.centres[tile])) {
        double sum = 0;
        for_samples(Rect::at(tile, {2, 2}), [&](Tile corner) { sum += corners[corner]; });
        ground.centres[tile] = static_cast<float>(sum / 4);
    }
}

} // namespace detail::inline ELEVATION_ISA::survey

ELEVATION_API Result<Earthworks> plan_pad(Samples<const float> heights, double cell_size,
                                          std::span<const Point2> outline, std::optional<double> height,
                                          Workspace& workspace, const GradingOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_grading(heights, cell_size, options));
    ELEVATION_TRY(allow_height("height", height));
    Buffer<Point2> corners{workspace.allocator()};
    ELEVATION_TRY(take_polygon(outline, heights.tiles(), corners));

    detail::Scratch scratch{workspace};
    PadShape pad{heights, corners, SideSlopes{options, cell_size}, scratch};
    Grader<PadShape> grader{heights, cell_size, pad, options, scratch};
    ELEVATION_TRY(scratch.status());
    Earthworks plan{.samples = Buffer<GradedSample>{workspace.allocator()}};
    const Result<double> level = height ? Result<double>{*height} : balance_pad(heights, pad, grader, plan);
    ELEVATION_TRY(level);
    plan.pad_height = *level;
    pad.set_height(*level);
    ELEVATION_TRY(grader.grade(plan));
    return plan;
}

ELEVATION_API Result<Earthworks> plan_road(Samples<const float> heights, double cell_size,
                                           std::span<const Station> profile, double width, Workspace& workspace,
                                           const GradingOptions& options) {
    using namespace detail::survey;
    ELEVATION_TRY(require_grading(heights, cell_size, options));
    ELEVATION_TRY(detail::require_profile("profile", profile));
    ELEVATION_TRY(detail::require_positive("width", width));
    ELEVATION_TRY(require_amount("width", width));
    for (std::size_t i = 0; i < profile.size(); ++i) {
        ELEVATION_TRY(require_on_map("profile", i, profile[i].at, heights.tiles()));
    }

    Earthworks plan{.samples = Buffer<GradedSample>{workspace.allocator()}};
    const SideSlopes sides{options, cell_size};
    const auto grade_to = [&](double half_width) -> Status {
        detail::Scratch scratch{workspace};
        RoadShape road{heights, profile, half_width, sides, scratch};
        Grader<RoadShape> grader{heights, cell_size, road, options, scratch};
        ELEVATION_TRY(scratch.status());
        return grader.grade(plan);
    };
    const double half_width = width / 2 / cell_size;
    ELEVATION_TRY(grade_to(half_width));
    if (half_width + sides.verge < 1) {
        // It could pass between the samples. So it takes every triangle under its centreline, and pays by its sections.
        Bill bill{.flood_risk = plan.bill.flood_risk};
        SectionVolumes{heights, cell_size, half_width, options}.add_road(profile, bill);
        add_up(options.prices, bill);
        ELEVATION_TRY(grade_to(triangle_reach - sides.verge));
        plan.bill = bill;
    }
    return plan;
}

ELEVATION_API Status validate(const Earthworks& plan, const EditableGround& ground) {
    ELEVATION_TRY(validate(ground));
    if (plan.grid != ground.heights.size()) {
        return Error{ErrorCode::size_mismatch, "heights is ", ground.heights.size(), ", and the plan is for ",
                     plan.grid};
    }
    for (const GradedSample& sample : plan.samples) {
        const Tile at{sample.column, sample.row};
        const float now = ground.heights.cells().value_or(at, missing_height);
        if (is_missing(now) || now != sample.before) {
            return Error{ErrorCode::invalid_argument,
                         "the ground has changed since the plan was made: sample ",
                         at,
                         " is ",
                         now,
                         ", and was ",
                         sample.before};
        }
        ELEVATION_TRY(detail::require_finite("a planned height", sample.after));
        std::optional<Tile> locked;
        detail::survey::for_tiles_of(sample, ground.heights, [&](Tile tile) {
            if (detail::is_locked(ground, tile)) {
                locked = tile;
            }
        });
        if (locked && sample.after != sample.before) {
            return Error{ErrorCode::impossible, "the work would move tile ", *locked, ", which is locked"};
        }
    }
    return {};
}

ELEVATION_API Result<Rect> apply_earthworks(const Earthworks& plan, const EditableGround& ground, History* history) {
    using namespace detail::survey;
    ELEVATION_TRY(validate(plan, ground));
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    Rect area{};
    for (const GradedSample& sample : plan.samples) {
        // One sample at a time, since a long road touches little of its bounds.
        const Rect tiles = ground.heights.tiles_touching(Rect::at({sample.column, sample.row}));
        area = area.joined(tiles);
        ELEVATION_TRY(history != nullptr ? history->remember(ground, tiles, {.smooth = true}) : Status{});
    }
    for (const GradedSample& sample : plan.samples) {
        ground.heights.cells()[{sample.column, sample.row}] = sample.after;
    }
    if (!ground.centres.empty()) {
        for (const GradedSample& sample : plan.samples) {
            for_tiles_of(sample, ground.heights, [&](Tile tile) { recentre(ground, tile); });
        }
    }
    ELEVATION_TRY(history != nullptr ? history->end_stroke(ground) : Status{});
    return area;
}

} // namespace elevation
