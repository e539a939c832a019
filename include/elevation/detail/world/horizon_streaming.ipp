#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/world/horizon.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA {

/// One call of `Horizon::stream`. A corner has the same height in every texture that is ready, at every moment: an
/// edit goes to all of them at once, and no new one is finished while an edit waits.
class HorizonStreamer {
public:
    HorizonStreamer(const PageStorage& storage, PagePool& pool, const HorizonSource& source, HorizonLevels& levels,
                    HorizonWork& work, Workspace& workspace)
        : storage_(storage), pool_(pool), source_(source), levels_(levels), work_(work), workspace_(workspace) {}

    HorizonReport run(std::size_t budget) {
        while (work_.changes_seen != pool_.change_count() && show_edit(pool_.change(work_.changes_seen))) {
            ++work_.changes_seen;
        }
        report_.pending = static_cast<std::size_t>(pool_.change_count() - work_.changes_seen);
        while (report_.pending == 0 && budget != 0 && choose_texture() && make_texture(budget)) {
        }
        space_bands();
        return report_;
    }

private:
    [[nodiscard]] static Rect texels_of(CoarseKey key) { return samples_among(key.tiles(), key.level).grown(1); }
    [[nodiscard]] float* room(std::size_t part) const { return work_.room.data() + part * horizon_texture_area; }

    [[nodiscard]] double distance_to(CoarseKey key) const {
        return std::sqrt(squared_distance_to(key.tiles(), levels_.eye));
    }

    /// Calls `visit(key, distance)` for the textures of a level that are in range and not ready.
    template <class Visit>
    void for_each_missing(std::int32_t level, Visit visit) const {
        const HorizonLevels::Band& band = levels_.band(level);
        const Tile from = tile_at({levels_.eye.x - band.range, levels_.eye.y - band.range});
        const std::int32_t half = 1024 >> level;
        const Rect places = Rect::at({from.x >> (7 + level), from.y >> (7 + level)}, {band.side, band.side})
                                .clipped({-half, -half, half, half});
        for (std::int32_t y = places.y0; y < places.y1; ++y) {
            for (std::int32_t x = places.x0; x < places.x1; ++x) {
                if (const CoarseKey key{level, {x, y}}; !levels_.has(key) && distance_to(key) < band.range) {
                    visit(key, distance_to(key));
                }
            }
        }
    }

    /// Turns merged samples into heights, asking the source where there is no page.
    [[nodiscard]] bool resolve(const CoarseSamples& samples) {
        const std::span<float> heights{samples.heights, samples.cells.size().area()};
        const bool asks = source_.fill != nullptr && std::any_of(heights.begin(), heights.end(),
                                                                 [](float height) { return height <= coarse_no_page; });
        const std::int32_t step = 1 << samples.level;
        float* const given = room(2);
        const Status status = asks ? source_.fill(source_.context, {samples.cells.x0 * step, samples.cells.y0 * step},
                                                  step, {given, samples.cells.size()}, workspace_)
                                   : Status{};
        if (!status) {
            report_.trouble = report_.trouble && status.error().code() != ErrorCode::busy ? status : report_.trouble;
            return false;
        }
        for (std::size_t i = 0; i < heights.size(); ++i) {
            if (asks && heights[i] <= coarse_no_page && !is_missing(given[i])) {
                heights[i] = clamped(given[i], -coarse_highest, coarse_highest);
            } else if (heights[i] < -coarse_highest) {
                heights[i] = missing_height;
            }
        }
        return true;
    }

    /// Copies the samples that `to` shares with `from`, which is no coarser, and returns them.
    static Rect copy_samples(const CoarseSamples& from, const CoarseSamples& to) {
        const Rect corners{from.cells.x0, from.cells.y0, from.cells.x1 - 1, from.cells.y1 - 1};
        const Rect part = samples_among(corners, to.level - from.level).clipped(to.cells);
        const std::int32_t stride = 1 << (to.level - from.level);
        for (std::int32_t y = part.y0; y < part.y1; ++y) {
            for (std::int32_t x = part.x0; x < part.x1; ++x) {
                to.at(x, y) = from.at(x * stride, y * stride);
            }
        }
        return part;
    }

    void write_texture(std::uint32_t index, const CoarseSamples& from) {
        HorizonLevels::Texture& texture = levels_.textures[index];
        const CoarseSamples to{texture.key.level, texels_of(texture.key),
                               levels_.heights.data() + index * horizon_texture_area};
        const Rect texels = shifted(copy_samples(from, to), -to.cells.x0, -to.cells.y0);
        texture.unreported = texels.empty() ? texture.unreported : texture.unreported.joined(texels);
        const std::int32_t quads = levels_.patch_quads;
        for (std::int32_t y = 0; !texels.empty() && y < page_side / quads; ++y) {
            for (std::int32_t x = 0; x < page_side / quads; ++x) {
                const Rect patch = Rect::at({1 + x * quads, 1 + y * quads}, {quads, quads});
                if (!cells_of(LayerKind::heights, patch).clipped(texels).empty()) {
                    levels_.bounds[levels_.bounds_index(index, {x, y})] = bounds_of(to.grid().window(patch));
                }
            }
        }
    }

    [[nodiscard]] static HorizonLevels::Bounds bounds_of(CornerGrid<const float> heights) {
        HorizonLevels::Bounds bounds{2 * coarse_highest, -2 * coarse_highest};
        for (std::int32_t y = 0; y < heights.height(); ++y) {
            for (const float height : std::span{heights.row(y), static_cast<std::size_t>(heights.width())}) {
                if (!is_missing(height)) {
                    bounds = {smaller(bounds.low, height), larger(bounds.high, height)};
                }
            }
        }
        return bounds;
    }

    /// `tiles` lie on one page. False if it must wait.
    [[nodiscard]] bool show_edit(Rect tiles) {
        const auto holds_some = [tiles](CoarseKey key) {
            return !samples_among(tiles, key.level).clipped(texels_of(key)).empty();
        };
        if (!(work_.making && holds_some(*work_.making)) &&
            std::none_of(levels_.textures.begin(), levels_.textures.end(), [&](const HorizonLevels::Texture& texture) {
                return texture.is_ready && holds_some(texture.key);
            })) {
            return true;
        }
        CoarseGatherer edit;
        edit.start({0, samples_among(tiles, 0), room(1)}, tiles.grown(1));
        if (std::size_t budget = SIZE_MAX; !edit.run(storage_, pool_, budget, report_.trouble)) {
            return false;
        }
        if (work_.making) {
            copy_samples(edit.samples(), work_.gatherer.samples());
        }
        if (!resolve(edit.samples())) {
            return false;
        }
        for (std::uint32_t i = 0; i < levels_.textures.size(); ++i) {
            if (levels_.textures[i].is_ready) {
                write_texture(i, edit.samples());
            }
        }
        return true;
    }

    /// Goes on with the one in hand while it is in range. Otherwise those that are needed now come first, and of them
    /// the coarsest, since no level is drawn beyond the one around it. False if none is missing.
    [[nodiscard]] bool choose_texture() {
        if (work_.making && distance_to(*work_.making) < levels_.band(work_.making->level).range) {
            return true;
        }
        work_.making.reset();
        std::pair<std::int32_t, double> best{INT32_MAX, 0};
        for (std::int32_t level = 0; level <= levels_.top; ++level) {
            for_each_missing(level, [&](CoarseKey key, double distance) {
                const bool is_needed = distance < levels_.band(level).full_reach + 1;
                if (const std::pair rank{is_needed ? -level : 1 + level, distance}; rank < best) {
                    best = rank;
                    work_.making = key;
                }
            });
        }
        if (work_.making) {
            const CoarseKey key = *work_.making;
            work_.gatherer.start({key.level, texels_of(key), room(0)}, key.tiles().grown(1));
        }
        return work_.making.has_value();
    }

    /// False if it must wait.
    [[nodiscard]] bool make_texture(std::size_t& budget) {
        if (!work_.gatherer.run(storage_, pool_, budget, report_.trouble) || budget == 0 ||
            !resolve(work_.gatherer.samples())) {
            return false;
        }
        --budget;
        const CoarseKey key = std::exchange(work_.making, {}).value_or(CoarseKey{});
        levels_.textures[levels_.index_of(key)] = {key, true};
        write_texture(levels_.index_of(key), work_.gatherer.samples());
        return true;
    }

    // A patch splits when it comes within the reach of the finer band, so all of it lies within that reach plus its own
    // diagonal. If its band begins to morph only beyond that, then wherever two bands meet, the finer has finished
    // morphing and the coarser has not begun: their edges are the same line. A band that would reach a texture which is
    // not ready stops short of it, and pushes the finer ones in.
    void space_bands() {
        constexpr float never = 1e37F;
        double room_left = never;
        for (std::int32_t level = levels_.top; level >= 0; --level) {
            HorizonLevels::Band& band = levels_.bands[static_cast<std::size_t>(level)];
            double reach = smaller(band.full_reach, room_left);
            for_each_missing(level, [&](CoarseKey /*key*/, double distance) {
                reach = smaller(reach, distance - 1);
                ++report_.pending;
            });
            band.reach = level == levels_.top ? 2 * never : static_cast<float>(reach);
            band.morph_start = level == levels_.top ? never : static_cast<float>(reach - band.morph_width);
            room_left = band.morph_start - levels_.diagonal(level);
        }
    }

    const PageStorage& storage_;
    PagePool& pool_;
    const HorizonSource& source_;
    HorizonLevels& levels_;
    HorizonWork& work_;
    Workspace& workspace_;
    HorizonReport report_{};
};

} // namespace detail::inline ELEVATION_ISA

ELEVATION_API void Horizon::clear() {
    for (detail::HorizonLevels::Texture& texture : levels_.textures) {
        texture = {};
    }
    for (detail::HorizonLevels::Band& band : levels_.bands) {
        band.morph_start = band.reach = 0;
    }
    work_.making.reset();
    work_.changes_seen = UINT64_MAX;
}

ELEVATION_API Result<HorizonReport> Horizon::stream(World& world, Point2 eye, Workspace& workspace,
                                                    std::size_t budget) {
    if (levels_.textures.empty()) {
        return Error{ErrorCode::invalid_argument, "the horizon was moved from, or not made by Horizon::create"};
    }
    ELEVATION_TRY(world.require_made());
    ELEVATION_TRY(detail::require_between("eye.x", eye.x, -1e8, 1e8));
    ELEVATION_TRY(detail::require_between("eye.y", eye.y, -1e8, 1e8));
    if (!world.pool_.remembers_changes_from(work_.changes_seen)) {
        clear();
        work_.changes_seen = world.pool_.change_count();
    }
    levels_.eye = eye;
    HorizonReport report =
        detail::HorizonStreamer{world.storage_, world.pool_, source_, levels_, work_, workspace}.run(budget);
    changes_.clear();
    for (std::uint32_t i = 0; i < texture_count(); ++i) {
        if (const Rect texels = std::exchange(levels_.textures[i].unreported, {}); !texels.empty()) {
            static_cast<void>(changes_.push_back({i, texels})); // `create` made the room.
        }
    }
    report.changes = changes_;
    return report;
}

} // namespace elevation
