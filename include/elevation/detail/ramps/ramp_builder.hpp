#pragma once

#include <elevation/detail/ramps/cliffs.hpp>

namespace elevation::detail::inline ELEVATION_ISA::ramps {

/// Turns sections of cliff into ramps, on every image of a symmetry at once. `out` holds only 0 and 1.
class RampBuilder {
public:
    /// `width` is the usable one.
    RampBuilder(const Tiers& tiers, Grid<std::uint8_t> out, Symmetry symmetry, std::int32_t width)
        : tiers_(tiers), out_(out), motions_(motions_of(symmetry)), width_(width) {}

    /// How many tiles it has made ramps.
    [[nodiscard]] std::int32_t tiles() const { return tiles_; }

    [[nodiscard]] bool is_ramp(CliffEdge edge) const { return (out_[edge.low] & out_[edge.high]) != 0; }

    /// Makes ramps of a section and its images, and of any sliver of cliff that this leaves before the next ramp.
    void lay(const CliffSection& section) {
        mark(section.edges());
        for (CliffWalker walker : section.ends()) {
            CliffEdge sliver[shortest_cliff];
            for (std::size_t count = 0; count < shortest_cliff && walker.advance(); ++count) {
                if (count > 0 && is_ramp(walker.edge()) && !is_ramp(sliver[count - 1])) {
                    mark({sliver, count});
                    break;
                }
                sliver[count] = walker.edge();
            }
        }
    }

    /// Lays a section of at least `length` edges and the usable width, unless the cliff is too short for that width.
    void lay_wide(CliffEdge middle, std::int32_t length) {
        CliffSection section{tiers_, middle};
        while ((section.length() < length || !section.spans(width_)) && section.grow()) {
        }
        if (section.spans(width_)) {
            lay(section);
        }
    }

    /// Lays a section of the usable width, or as much as there is of a shorter cliff.
    void lay_at_least(CliffEdge middle) {
        CliffSection section{tiers_, middle};
        while (!section.spans(width_) && section.grow()) {
        }
        lay(section);
    }

private:
    static constexpr std::int32_t shortest_cliff = 4; ///< Edges between two ramps. Less would read as a flaw.

    void mark(std::span<const CliffEdge> edges) {
        std::uint8_t* const cells = out_.row(0);
        std::int32_t added = 0;
        for (const Motion motion : motions_) {
            // A motion is linear, so three tiles tell where all the others go.
            const auto offset_of = [&](Tile tile) {
                const Tile image = motion(tile, out_.size());
                return image.y * out_.stride() + image.x;
            };
            const std::ptrdiff_t origin = offset_of({0, 0});
            const std::ptrdiff_t east = offset_of({1, 0}) - origin;
            const std::ptrdiff_t north = offset_of({0, 1}) - origin;
            for (const CliffEdge edge : edges) {
                added += 1 - std::exchange(cells[origin + edge.low.x * east + edge.low.y * north], std::uint8_t{1});
                added += 1 - std::exchange(cells[origin + edge.high.x * east + edge.high.y * north], std::uint8_t{1});
            }
        }
        tiles_ += added;
    }

    const Tiers& tiers_;
    Grid<std::uint8_t> out_;
    std::span<const Motion> motions_;
    std::int32_t width_;
    std::int32_t tiles_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ramps
