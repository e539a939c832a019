#pragma once

#include <elevation/generate/ramps.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits {

/// Follows a cliff from brink to brink. It stops at the map's edge, at a blocked tile, at a third level and where two
/// cliffs cross, so all the brinks that it meets lie between the same two plateaus.
class CliffWalker {
public:
    /// `side` is 1 to keep the high ground on the right, and −1 on the left.
    CliffWalker(const Tiers& tiers, Brink start, std::int32_t side)
        : tiers_(tiers), at_(start), low_level_(tiers.level[start.low]), side_(side) {}

    [[nodiscard]] Brink brink() const { return at_; }

    /// The corner at which the brink ends, going this way.
    [[nodiscard]] Corner corner_ahead() const {
        const Tile step = heading();
        return {(at_.low.x + at_.high.x + step.x + 1) >> 1, (at_.low.y + at_.high.y + step.y + 1) >> 1};
    }

    /// False, and stays, where the cliff ends.
    ELEVATION_INLINE bool advance() {
        const Tile step = heading();
        const Tile by_low{at_.low.x + step.x, at_.low.y + step.y};
        const Tile by_high{at_.high.x + step.x, at_.high.y + step.y};
        if (!tiers_.level.contains(by_low)) { // The two tiles leave the map together.
            return false;
        }
        if (!tiers_.blocked.empty() && ((tiers_.blocked[by_low] | tiers_.blocked[by_high]) & tiers_.stops) != 0) {
            return false;
        }
        const std::int32_t low_rise = tiers_.level[by_low] - low_level_;
        const std::int32_t high_rise = tiers_.level[by_high] - low_level_;
        if (low_rise < 0 || low_rise > high_rise || high_rise > 1) {
            return false;
        }
        // Straight on, or round the high tile if neither is high, or round the low tile if both are.
        const std::int32_t round_high = 1 - high_rise;
        const Tile up{at_.high.x - at_.low.x, at_.high.y - at_.low.y};
        at_.low = {by_low.x + round_high * up.x - low_rise * step.x, by_low.y + round_high * up.y - low_rise * step.y};
        at_.high = {by_high.x - round_high * step.x - low_rise * up.x,
                    by_high.y - round_high * step.y - low_rise * up.y};
        return true;
    }

private:
    [[nodiscard]] ELEVATION_INLINE Tile heading() const {
        return {side_ * (at_.low.y - at_.high.y), side_ * (at_.high.x - at_.low.x)};
    }

    const Tiers& tiers_;
    Brink at_;
    std::int32_t low_level_;
    std::int32_t side_;
};

/// An unbroken length of cliff, which grows at both ends from its middle.
class Stretch {
public:
    static constexpr std::int32_t most_edges = 256;

    Stretch(const Tiers& tiers, Brink middle) : ends_{{tiers, middle, 1}, {tiers, middle, -1}} {
        brinks_[0] = middle;
        const Corner first = ends_[0].corner_ahead();
        south_west_ = north_east_ = first;
        cover(ends_[1].corner_ahead());
    }

    [[nodiscard]] std::span<const Brink> brinks() const { return {brinks_, static_cast<std::size_t>(edges_)}; }
    [[nodiscard]] std::int32_t edges() const { return edges_; }
    [[nodiscard]] std::span<const CliffWalker, 2> ends() const { return ends_; }

    /// Whether it runs all the way round a hill or a hollow.
    [[nodiscard]] bool is_closed() const { return closed_; }

    /// The longer side of its bounds. A stretch that is closed has no ends to squeeze between.
    [[nodiscard]] bool spans(std::int32_t width) const {
        return closed_ || larger(north_east_.x - south_west_.x, north_east_.y - south_west_.y) >= width;
    }

    /// Adds a brink, at each end in turn. False if neither can go on.
    ELEVATION_INLINE bool grow() {
        const std::int32_t turn = edges_ & 1;
        return !closed_ && edges_ < most_edges && (grow_at(turn) || grow_at(1 - turn));
    }

private:
    ELEVATION_INLINE bool grow_at(std::int32_t which) {
        CliffWalker& end = ends_[which];
        if (!end.advance()) {
            return false;
        }
        closed_ = end.brink() == ends_[1 - which].brink();
        brinks_[edges_++] = end.brink();
        cover(end.corner_ahead());
        return true;
    }

    ELEVATION_INLINE void cover(Corner corner) {
        south_west_ = {smaller(south_west_.x, corner.x), smaller(south_west_.y, corner.y)};
        north_east_ = {larger(north_east_.x, corner.x), larger(north_east_.y, corner.y)};
    }

    CliffWalker ends_[2];
    union {
        Brink brinks_[most_edges]; // In a union so that it is not cleared for each stretch.
    };
    std::int32_t edges_ = 1;
    Corner south_west_;
    Corner north_east_;
    bool closed_ = false;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits
