#pragma once

#include <elevation/survey/drainage.hpp>

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/random.hpp>
#include <elevation/detail/drainage/depressions.hpp>
#include <elevation/detail/drainage/flow_directions.hpp>
#include <elevation/detail/edit/dab.hpp>
#include <elevation/detail/edit/fence.hpp>
#include <elevation/detail/erosion/rivers.hpp>
#include <elevation/detail/survey/points.hpp>
#include <elevation/water/erosion.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/erosion/erosion_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA::erosion {

using survey::for_samples;

[[nodiscard]] inline Status require_options(const ErosionOptions& options, const EditableGround& ground) {
    ELEVATION_TRY(survey::require_cell_size(options.cell_size));
    ELEVATION_TRY(require_in_range("steps", options.steps, 0, 1'000'000));
    ELEVATION_TRY(require_between("incision", options.incision, 0, 1000));
    ELEVATION_TRY(require_between("deposition", options.deposition, 0, 10));
    ELEVATION_TRY(require_between("talus_slope", options.talus_slope, 0, 1e6));
    ELEVATION_TRY(require_between("slumping", options.slumping, 0, 1));
    ELEVATION_TRY(require_between("creep", options.creep, 0, 1));
    ELEVATION_TRY(require_between("uplift", options.uplift, 0, 1e6));
    ELEVATION_TRY(require_between("wander", options.wander, 0, 1));
    ELEVATION_TRY(survey::allow_height("sea_level", options.sea_level));
    return allow_grid("hardness", options.hardness.cells(), ground.heights.size());
}

/// How some samples lie in the flat arrays. Rows are at least 3 apart, so that no two neighbours share an offset.
struct Layout {
    explicit Layout(Size samples)
        : stride(larger(samples.width + 1, 3)), count(round_up(stride * samples.height, erosion_run)),
          margin(round_up(stride + 1, erosion_run)) {}

    [[nodiscard]] std::size_t length() const {
        return static_cast<std::size_t>(count) + 2 * static_cast<std::size_t>(margin);
    }

    std::int32_t stride;
    std::int32_t count;
    std::int32_t margin;
};

/// Erodes a copy of a box of samples, and then writes it back.
class Eroder {
public:
    Eroder(const EditableGround& ground, Rect box, const ErosionBrush* brush, const ErosionOptions& options,
           Workspace& workspace)
        : ground_(ground), box_(box), brush_(brush), options_(options), workspace_(workspace), scratch_(workspace),
          layout_(box.size()), whole_(Rect::of(box.size())), heights_(ground.heights.cells().window(box)) {}

    Result<ErosionReport> run(History* history) {
        ELEVATION_TRY(require_values());
        ELEVATION_TRY(find_first_ways());
        const Rect tiles =
            ground_.heights.tiles_touching(brush_ != nullptr ? confined_reach_of(*brush_, ground_) : box_);
        if (history != nullptr) {
            ELEVATION_TRY(history->remember({ground_.heights, ground_.centres}, tiles));
        }
        const ErosionProgress progress = options_.progress;
        while (steps_done_ < options_.steps) {
            step();
            if (progress.report != nullptr && !progress.report(progress.context, steps_done_)) {
                break;
            }
        }
        return write_back(tiles);
    }

    [[nodiscard]] static Rect reach_of(const ErosionBrush& brush, const EditableGround& ground) {
        return survey::samples_around(Samples<const float>{ground.heights}, brush.centre, brush.centre, brush.radius);
    }

    [[nodiscard]] static Rect confined_reach_of(const ErosionBrush& brush, const EditableGround& ground) {
        return reach_of(brush, ground).clipped(Fence{brush.within, ground.heights.placement()}.bounds());
    }

private:
    [[nodiscard]] Tile on_map(Tile at) const { return {box_.x0 + at.x, box_.y0 + at.y}; }

    template <class T>
    [[nodiscard]] Grid<T> grid_of(T* values) const {
        return {values, box_.size(), layout_.stride};
    }

    [[nodiscard]] float* take_array(float value) {
        float* const values = scratch_.take<float>(layout_.length());
        return values == nullptr ? nullptr
                                 : std::fill_n(values, layout_.length(), value) - layout_.count - layout_.margin;
    }

    /// Whether any tile that a sample belongs to has one of these bits.
    [[nodiscard]] bool touches(Grid<const std::uint8_t> tiles, std::uint8_t bits, Tile at) const {
        std::uint8_t found = 0;
        if (!tiles.empty()) {
            for_samples(ground_.heights.tiles_touching(Rect::at(on_map(at))), [&](Tile tile) { found |= tiles[tile]; });
        }
        return (found & bits) != 0;
    }

    Status require_values() const {
        const Grid<const float> hardness = options_.hardness.cells().window(box_);
        for (Tile at{}; at.y < whole_.y1; ++at.y) {
            for (at.x = 0; at.x < whole_.x1; ++at.x) {
                if (is_missing(heights_[at])) {
                    continue;
                }
                if (magnitude(heights_[at]) > survey::largest_measure) {
                    return survey::require_height("a height", heights_[at]).error().within("at ", on_map(at));
                }
                if (const float value = hardness.value_or(at, 0); is_missing(value) || value < 0 || value > 1) {
                    return require_between("hardness", value, 0, 1).error().within("at ", on_map(at));
                }
            }
        }
        return {};
    }

    [[nodiscard]] float weight_at(Tile at) const {
        if (touches(ground_.locked, ground_.locked_by, at)) {
            return 0;
        }
        if (brush_ == nullptr) {
            return 1;
        }
        const Point2 place = ground_.heights.position(on_map(at).x, on_map(at).y);
        const double inside = 1 - std::sqrt(survey::squared_distance(place, brush_->centre)) / brush_->radius;
        const double share = clamped(inside / larger(brush_->softness, 1e-9), 0.0, 1.0);
        return static_cast<float>(share * share * (3 - 2 * share));
    }

    [[nodiscard]] float lure_at(Tile at) const {
        const auto place = static_cast<std::uint64_t>(on_map(at).y) << 32U | static_cast<std::uint64_t>(on_map(at).x);
        const float chance =
            static_cast<float>(static_cast<std::int32_t>(mix(mix(options_.seed) + place) >> 40U)) * 0x1p-24F;
        return 1 - static_cast<float>(options_.wander) * chance;
    }

    /// The height on which the first ways are found. On a plain they would otherwise all run straight to the edge.
    [[nodiscard]] float roughened(Tile at) const {
        const float height = touches(ground_.holes, 0xFF, at) ? missing_height : heights_[at];
        return is_missing(height) || height <= rivers_.sea_level
                   ? height
                   : height + 16 * rivers_.least_fall_at(height) * (1 - lure_at(at));
    }

    /// Fills the hollows, and routes the water across them. The arrays that this needs are taken before the rest, which
    /// then use the memory that filling and routing have given back.
    Status find_first_ways() {
        field_ = {layout_.count, layout_.stride, take_array(0), take_array(erosion_wall)};
        rivers_.on_rim = scratch_.take<std::uint8_t>(layout_.length());
        ELEVATION_TRY(scratch_.status());
        const Grid<float> height = grid_of(field_.height);
        const Grid<float> level = grid_of(field_.level);
        const Grid<std::uint8_t> directions = grid_of(rivers_.on_rim);
        rivers_.sea_level = survey::sea_threshold(options_.sea_level);
        rivers_.least_fall = static_cast<float>(options_.cell_size * 1e-6);
        for_samples(whole_, [&](Tile at) { height[at] = roughened(at); });
        {
            Scratch scratch{workspace_};
            survey::DepressionFiller filler{height, level, scratch};
            ELEVATION_TRY(scratch.status());
            filler.fill();
        }
        {
            Scratch scratch{workspace_};
            survey::FlowRouter router{level, rivers_.sea_level, directions, scratch};
            ELEVATION_TRY(scratch.status());
            router.route(whole_);
        }
        for (float** const array : {&field_.weight, &field_.softness, &field_.lure, &field_.way, &field_.flow,
                                    &field_.spare, &rivers_.room}) {
            *array = take_array(0);
        }
        rivers_.order = scratch_.take<std::int32_t>(layout_.length());
        ELEVATION_TRY(scratch_.status());
        stage(directions);
        // Cutting nothing leaves the levels sloping across each lake.
        gather();
        std::fill_n(field_.spare, field_.count, 0.0F);
        rivers_.cut(field_);
        return {};
    }

    /// Each of `directions` is read, and then replaced by `on_rim`.
    void stage(Grid<const std::uint8_t> directions) const {
        const Grid<const float> height = grid_of(field_.height);
        const Grid<const float> hardness = options_.hardness.cells().window(box_);
        for_samples(whole_, [&](Tile at) {
            const std::int32_t i = at.y * layout_.stride + at.x;
            if (is_missing(height[at])) {
                field_.level[i] = erosion_wall;
                return;
            }
            if (directions[at] < flow_outlet) {
                const Tile unit = neighbour({}, static_cast<Direction>(directions[at]));
                field_.way[i] = static_cast<float>(unit.y * layout_.stride + unit.x);
            }
            const bool is_sea = field_.level[i] <= rivers_.sea_level;
            field_.height[i] = heights_[at];
            field_.level[i] = larger(heights_[at], rivers_.sea_level);
            field_.weight[i] = is_sea ? 0 : weight_at(at);
            field_.softness[i] = 1 - hardness.value_or(at, 0);
            field_.lure[i] = lure_at(at);
            rivers_.on_rim[i] = is_sea || survey::is_on_rim(height, at) ? 1 : 0;
        });
        if (brush_ != nullptr) {
            const Fence fence{brush_->within, ground_.heights.placement()};
            fence.for_each_run(box_, false, [&](std::int32_t y, std::int32_t x0, std::int32_t x1) {
                std::fill_n(grid_of(field_.weight).row(y - box_.y0) + (x0 - box_.x0), x1 - x0, 0.0F);
            });
        }
        for (float& value : std::span{field_.height, static_cast<std::size_t>(field_.count)}) {
            value = is_missing(value) ? 0 : value;
        }
    }

    void gather() const {
        dispatch(workspace_.backend(), CountTributariesJob{field_});
        rivers_.gather(field_);
    }

    void step() {
        const Backend backend = workspace_.backend();
        dispatch(backend, SlumpJob{field_, static_cast<float>(options_.talus_slope / 100 * options_.cell_size),
                                   static_cast<float>(options_.slumping), static_cast<float>(options_.creep),
                                   static_cast<float>(options_.uplift)});
        std::swap(field_.height, field_.spare);
        dispatch(backend, ChooseWaysJob{field_});
        gather();
        dispatch(backend, StreamPowerJob{field_, static_cast<float>(options_.incision),
                                         static_cast<float>(options_.deposition)});
        rivers_.cut(field_);
        left_ += rivers_.carry(field_, options_.deposition > 0);
        ++steps_done_;
    }

    [[nodiscard]] ErosionReport write_back(Rect tiles) const {
        const double cell_area = options_.cell_size * options_.cell_size;
        const double uplift = double{static_cast<float>(options_.uplift)} * steps_done_;
        const Grid<const float> after = grid_of(field_.height);
        const Grid<const float> weight = grid_of(field_.weight);
        const Grid<float> change = grid_of(field_.spare);
        ErosionReport report{.changed = tiles, .left = left_ * cell_area};
        change.fill(0);
        for_samples(whole_, [&](Tile at) {
            if (weight[at] > 0) {
                const double gain = (double{after[at]} - heights_[at] - uplift * weight[at]) * cell_area;
                report.uplifted += uplift * weight[at] * cell_area;
                report.eroded += larger(-gain, 0.0);
                report.deposited += larger(gain, 0.0);
                change[at] = after[at] - heights_[at];
                heights_[at] = after[at];
            }
        });
        for_samples(ground_.centres.empty() ? Rect{} : tiles, [&](Tile tile) {
            float sum = 0;
            for_samples(Rect::at({tile.x - box_.x0, tile.y - box_.y0}, {2, 2}), [&](Tile at) { sum += change[at]; });
            if (sum != 0 && !is_missing(ground_.centres[tile])) {
                ground_.centres[tile] += sum / 4;
            }
        });
        return report;
    }

    const EditableGround& ground_;
    Rect box_;
    const ErosionBrush* brush_;
    const ErosionOptions& options_;
    Workspace& workspace_;
    Scratch scratch_;
    Layout layout_;
    Rect whole_; ///< The box, from its own south-west sample.
    Grid<float> heights_;
    ErosionField field_{};
    Rivers rivers_{};
    std::int32_t steps_done_ = 0;
    double left_ = 0;
};

} // namespace detail::inline ELEVATION_ISA::erosion

ELEVATION_API Result<ErosionReport> erode(const EditableGround& ground, Workspace& workspace,
                                          const ErosionOptions& options, History* history) {
    ELEVATION_TRY(validate(ground));
    ELEVATION_TRY(detail::erosion::require_options(options, ground));
    return detail::erosion::Eroder{ground, Rect::of(ground.heights.size()), nullptr, options, workspace}.run(history);
}

ELEVATION_API Result<ErosionReport> erode(const EditableGround& ground, const ErosionBrush& brush, Workspace& workspace,
                                          const ErosionOptions& options, History* history) {
    using detail::erosion::Eroder;
    ELEVATION_TRY(validate(ground));
    ELEVATION_TRY(validate(
        Brush{.centre = brush.centre, .radius = brush.radius, .softness = brush.softness, .within = brush.within}));
    ELEVATION_TRY(detail::erosion::require_options(options, ground));
    if (Eroder::confined_reach_of(brush, ground).empty()) {
        return ErosionReport{};
    }
    const Rect box = Eroder::reach_of(brush, ground).grown(1).clipped(Rect::of(ground.heights.size()));
    return Eroder{ground, box, &brush, options, workspace}.run(history);
}

/// Ten arrays of four bytes and one of one. Filling and routing need less than the eight that are taken after them.
ELEVATION_API std::size_t erode_scratch_bytes(Size samples) {
    const Size size{detail::clamped(samples.width, 1, max_side + 1), detail::clamped(samples.height, 1, max_side + 1)};
    const std::size_t length = detail::erosion::Layout{size}.length();
    return length > SIZE_MAX / 64
               ? SIZE_MAX
               : 10 * detail::Scratch::bytes_for<float>(length) + detail::Scratch::bytes_for<std::uint8_t>(length);
}

ELEVATION_API std::size_t erode_scratch_bytes(double radius) {
    const std::int32_t side = detail::dab_side(radius) + 2;
    return erode_scratch_bytes(Size{side, side});
}

} // namespace elevation
