#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/generate/symmetry.hpp>

namespace elevation::detail::inline ELEVATION_ISA::mapgen {

[[nodiscard]] inline std::int64_t squared(std::int64_t value) { return value * value; }

[[nodiscard]] inline std::int64_t distance_squared(Tile a, Tile b) { return squared(a.x - b.x) + squared(a.y - b.y); }

/// The tile about `distance` from `from`, in one of 16 directions that turn left from east.
[[nodiscard]] inline Tile towards(Tile from, std::int32_t bearing, std::int32_t distance) {
    constexpr std::int32_t cosines[16]{256, 236, 181, 98, 0, -98, -181, -236, -256, -236, -181, -98, 0, 98, 181, 236};
    return {from.x + cosines[bearing & 15] * distance / 256, from.y + cosines[(bearing + 12) & 15] * distance / 256};
}

/// One of the discs that a landmark is made of.
struct Lobe {
    std::int32_t turn;   ///< From the landmark's bearing.
    std::int32_t offset; ///< From the landmark's centre.
    std::int32_t radius;
    std::int32_t storey; ///< Levels above the landmark's base.
};

/// A piece of ground that the map is built around.
class Landmark {
public:
    enum class Kind : std::uint8_t { start_hill, expansion, high_ground };

    static constexpr std::int32_t terrace_width = 4;
    static constexpr std::int32_t shapes = 3; ///< Of high ground.

    Tile centre{};
    std::int32_t bearing = 0;
    std::int32_t start = 0; ///< The index of the start hill that it belongs to.
    std::int32_t base = 0;  ///< The level that it stands on.

    /// `radius` is that of a start's hill, an expansion's pad, or the top of high ground; at least 2.
    Landmark(Kind kind, std::int32_t radius, std::int32_t shape = 0) : kind_(kind), radius_(radius) {
        if (kind == Kind::expansion) {
            add({0, 0, radius, 0});
        } else if (kind == Kind::start_hill) {
            wobble_ = radius / 4;
            add({0, 0, radius, 1});
            if (radius >= 5) {
                add({0, radius * 2 / 3, radius * 2 / 3, 1});
                add({6, radius * 2 / 3, radius * 3 / 5, 1});
            }
        } else {
            wobble_ = (radius - 1) / 2;
            shape_high_ground(shape);
        }
    }

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] std::int32_t radius() const { return radius_; }
    [[nodiscard]] std::span<const Lobe> lobes() const { return {lobes_, lobe_count_}; }
    [[nodiscard]] Tile centre_of(const Lobe& lobe) const { return towards(centre, bearing + lobe.turn, lobe.offset); }

    /// A tile of its highest level.
    [[nodiscard]] Tile summit() const { return centre_of(lobes_[0]); }

    /// How far noise may move a rim either way.
    [[nodiscard]] std::int32_t wobble() const { return wobble_; }

    /// No tile of it lies farther from the centre.
    [[nodiscard]] std::int32_t reach() const { return reach_; }

private:
    void add_top(std::int32_t turn, std::int32_t offset, std::int32_t radius) {
        add({turn, offset, radius, 2});
        add({turn, offset, radius + terrace_width, 1});
    }

    void shape_high_ground(std::int32_t shape) {
        const std::int32_t top = radius_;
        if (top == 2) { // A knoll, for crowded maps.
            add({8, 1, top, 2});
            add({8, 1, top + terrace_width - 1, 1});
            add({0, 2, top + 2, 1});
        } else if (shape == 0) { // A ridge with a tail.
            add_top(8, top + 2, top);
            add_top(10, 2, larger(top - 1, 3));
            add({1, top + 4, top + 2, 1});
        } else if (shape == 1) { // A head on a curved spur.
            add_top(8, top + 2, top);
            add({4, 2, top + 2, 1});
            add({15, top + 4, top + 2, 1});
        } else { // A peak between two shoulders.
            add_top(4, 3, top);
            add({0, 0, top + 2, 1});
            add({15, top + 4, top + 2, 1});
            add({9, top + 3, top + 2, 1});
        }
    }

    void add(const Lobe& lobe) {
        lobes_[lobe_count_++] = lobe;
        reach_ = larger(reach_, lobe.offset + lobe.radius + wobble_);
    }

    Kind kind_;
    std::int32_t radius_;
    std::int32_t wobble_ = 0;
    std::int32_t reach_ = 0;
    Lobe lobes_[6]{};
    std::size_t lobe_count_ = 0;
};

/// Where a map's landmarks are, before it has any height.
struct Layout {
    Size size;
    Symmetry symmetry;
    std::int32_t players;
    Buffer<Landmark> landmarks; ///< One for each orbit. Start hills come first, and high ground follows its expansion.

    [[nodiscard]] std::span<const Motion> motions() const { return motions_of(symmetry); }
    [[nodiscard]] std::int32_t order() const { return static_cast<std::int32_t>(motions().size()); }
    [[nodiscard]] std::int32_t start_orbits() const { return divide_up(players, order()); }
    [[nodiscard]] bool has_starts_on_mirror() const { return players < order(); }
    [[nodiscard]] std::int32_t tiles_each() const { return static_cast<std::int32_t>(size.area()) / players; }

    /// The side of a square as large as one player's share of the map. Features are sized by it.
    [[nodiscard]] std::int32_t room() const { return whole_root(tiles_each()); }

    /// The memory is reserved beforehand.
    void add(const Landmark& landmark) { static_cast<void>(landmarks.push_back(landmark)); }

    /// The squared distance from a tile to the nearest of some images of another.
    [[nodiscard]] std::int64_t to_nearest(Tile tile, Tile other, std::span<const Motion> images) const {
        std::int64_t nearest = INT32_MAX;
        for (const Motion motion : images) {
            nearest = smaller(nearest, distance_squared(tile, motion(other, size)));
        }
        return nearest;
    }

    /// A start on a mirror line is one of its own images, which does not count.
    [[nodiscard]] std::int64_t to_own_images(const Landmark& landmark) const {
        const bool is_on_mirror = landmark.kind() == Landmark::Kind::start_hill && has_starts_on_mirror();
        std::int64_t nearest = INT32_MAX;
        for (const Motion motion : motions().subspan(1)) {
            const std::int64_t distance = distance_squared(landmark.centre, motion(landmark.centre, size));
            nearest = distance == 0 && is_on_mirror ? nearest : smaller(nearest, distance);
        }
        return nearest;
    }

    /// Whether a landmark leaves a way between itself and the map's edge, its images and every other landmark.
    [[nodiscard]] bool has_room(const Landmark& landmark) const {
        const std::span<const Motion> images = motions();
        const std::int32_t reach = landmark.reach();
        const std::int32_t gap = smaller(reach + 1, 4);
        bool clear = Rect::of(size).grown(-reach - 2).contains(landmark.centre) &&
                     to_own_images(landmark) >= squared(2 * reach + gap);
        for (std::size_t i = 0; clear && i < landmarks.size(); ++i) {
            clear =
                to_nearest(landmark.centre, landmarks[i].centre, images) >= squared(reach + landmarks[i].reach() + gap);
        }
        return clear;
    }
};

} // namespace elevation::detail::inline ELEVATION_ISA::mapgen
