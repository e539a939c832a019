#pragma once

#include <elevation/core/validate.hpp>
#include <elevation/detail/base/checks.hpp>
#include <elevation/detail/base/random.hpp>
#include <elevation/detail/base/skylake.hpp>
#include <elevation/detail/ramps/ramp_builder.hpp>
#include <elevation/detail/ramps/symmetry_job.hpp>
#include <elevation/generate/ramps.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/ramps_kernel.hpp>
#endif

namespace elevation {
namespace detail::inline ELEVATION_ISA::ramps {

/// Chooses ramps in order of need: the requests, then one gate for each pair of plateaus that is still apart (Kruskal's
/// spanning tree, in a random order), then open hills, and last as many slopes and gates as make up the share.
class RampPlanner {
public:
    RampPlanner(const Tiers& tiers, const Cliffs& cliffs, Grid<std::uint8_t> out, const RampOptions& options)
        : tiers_(tiers), cliffs_(cliffs), out_(out), builder_(tiers, out, options.symmetry, options.width),
          motions_(motions_of(options.symmetry)), width_(options.width), random_(options.seed, stream),
          districts_(random_.next()), report_{cliffs.edge_tiles(), 0, cliffs.plateaus().count()},
          target_(static_cast<std::int32_t>(std::int64_t{report_.edge_tiles} * options.share / 100)) {}

    Result<RampReport> run(const RampRequests& requests, Scratch& scratch) {
        const auto plateaus = static_cast<std::size_t>(report_.regions);
        regions_.parent = scratch.take<std::int32_t>(plateaus);
        sealed_ = scratch.take<bool>(plateaus);
        ELEVATION_TRY(scratch.status());
        regions_.reset(report_.regions);
        std::fill_n(sealed_, plateaus, false);
        out_.fill(0);

        lay_requested(requests);
        connect();
        open_hills(requests.open_hills, requests.hills_outrank_share ? INT32_MAX : target_);
        fill_share();
        report_.ramp_tiles = builder_.tiles();
        return report_;
    }

private:
    static constexpr std::uint64_t stream = 0x72616D7073; // "ramps"
    static constexpr std::int32_t gate_flank = 12; ///< Edges of cliff on each side that make a gate a chokepoint.
    static constexpr std::uint64_t gate_share = 6; ///< Percent of edge tiles, kept for short cuts.
    static constexpr std::size_t batch = 256;      ///< Candidates that share a quota, which spreads ramps evenly.

    /// Visits candidates in a scattered order until `visit` returns false.
    template <class Visit>
    void scatter(std::span<const Candidate> candidates, Visit visit) {
        const auto count = static_cast<std::int32_t>(candidates.size());
        const auto shares_factor = [count](std::int32_t a) {
            for (std::int32_t b = count; b != 0;) {
                a = std::exchange(b, a % b);
            }
            return a > 1;
        };
        std::int32_t stride = count * 5 / 13; // Near the golden section, so that no part of the list is favoured.
        while (count > 1 && shares_factor(stride)) {
            ++stride;
        }
        std::int32_t index = random_.below(count);
        for (std::int32_t i = 0; i < count && visit(candidates[static_cast<std::size_t>(index)]); ++i) {
            index += stride - (index + stride >= count ? count : 0);
        }
    }

    [[nodiscard]] bool is_sealed(std::int32_t low, std::int32_t high) const { return sealed_[low] || sealed_[high]; }

    /// Slopes gather in some districts, which leaves long cliffs in the rest.
    [[nodiscard]] bool is_gentle(Tile tile) const {
        constexpr std::int32_t side = 48;
        const auto district = static_cast<std::uint32_t>(tile.y / side * max_side + tile.x / side);
        return mix(districts_ + district) % 5 < 2;
    }

    /// How many more edges a section may have before its orbit takes the count past `quota`.
    [[nodiscard]] std::int32_t length_within(std::int32_t quota) const {
        return (quota - builder_.tiles()) / (2 * static_cast<std::int32_t>(motions_.size()));
    }

    /// The same, only if it and its flanks are all cliff so far.
    void lay_apart(CliffEdge middle, std::int32_t length) {
        if (builder_.is_ramp(middle)) {
            return;
        }
        CliffSection section{tiers_, middle};
        while (section.length() < length || !section.spans(width_)) {
            if (!section.grow()) {
                break;
            }
            if (builder_.is_ramp(section.edges().back())) {
                return;
            }
        }
        for (CliffWalker walker : section.ends()) {
            for (std::int32_t i = 0; i < gate_flank && walker.advance(); ++i) {
                if (builder_.is_ramp(walker.edge())) {
                    return;
                }
            }
        }
        if (section.spans(width_)) {
            builder_.lay(section);
        }
    }

    /// Joins two plateaus by a ramp of the usable width, or by less if `at_any_width`. Returns whether it did.
    bool lay_gate(CliffEdge middle, bool at_any_width, std::int32_t max_length = CliffSection::max_length) {
        CliffSection section{tiers_, middle};
        while (!section.spans(width_) && section.length() < max_length && section.grow()) {
        }
        if (!at_any_width && !section.spans(width_)) {
            return false;
        }
        builder_.lay(section);
        for (const Motion motion : motions_) {
            const bool joined = regions_.join(cliffs_.plateaus().at(motion(middle.low, tiers_.size)),
                                              cliffs_.plateaus().at(motion(middle.high, tiers_.size)));
            report_.regions -= joined ? 1 : 0;
        }
        return true;
    }

    void lay_requested(const RampRequests& requests) {
        for (const WayUp& way : requests.ways_up) {
            lay_gate(way.middle, true, way.max_length);
            for (const Motion motion : motions_) {
                sealed_[cliffs_.plateaus().at(motion(way.middle.high, tiers_.size))] = true;
            }
        }
        for (const CliffEdge edge : requests.open_hills) {
            lay_gate(edge, true);
        }
    }

    void connect() {
        for (const bool good : {true, false}) {
            scatter(cliffs_.candidates(), [&](const Candidate& candidate) {
                if (candidate.is_good == good &&
                    regions_.root(candidate.low_plateau) != regions_.root(candidate.high_plateau)) {
                    lay_gate(candidate.edge, false);
                }
                return report_.regions > 1;
            });
        }
        // What is left has no candidate, or only cliffs that are too short.
        bool passed_over = true;
        for (const bool at_any_width : {false, true}) {
            if (report_.regions > 1 && std::exchange(passed_over, false)) {
                cliffs_.for_each_edge([&](CliffEdge edge) {
                    const Plateaus& plateaus = cliffs_.plateaus();
                    if (regions_.root(plateaus.at(edge.low)) != regions_.root(plateaus.at(edge.high))) {
                        passed_over |= !lay_gate(edge, at_any_width);
                    }
                    return report_.regions > 1;
                });
            }
        }
    }

    /// All the hills open together, so that they stay alike if the share runs out.
    void open_hills(std::span<const CliffEdge> hills, std::int32_t quota) {
        const auto count = static_cast<std::int32_t>(hills.size());
        for (std::int32_t length = 0; count > 0 && length < CliffSection::max_length && builder_.tiles() < quota;) {
            length += larger(length_within(quota) / count, 2);
            for (const CliffEdge edge : hills) {
                builder_.lay_wide(edge, length);
            }
        }
    }

    /// Long slopes go first, while there is room for them. Gates take most of the rest.
    void fill_batch(std::span<const Candidate> candidates, std::int32_t quota, std::int32_t for_gates) {
        const auto fill_to = [&](std::int32_t goal, auto lay_at) {
            scatter(candidates, [&](const Candidate& candidate) {
                if (builder_.tiles() >= goal) {
                    return false;
                }
                if (!is_sealed(candidate.low_plateau, candidate.high_plateau)) {
                    lay_at(candidate);
                }
                return true;
            });
        };
        for (const bool gentle : {true, false}) {
            fill_to(quota - for_gates, [&](const Candidate& candidate) {
                if (is_gentle(candidate.edge.low) == gentle && !builder_.is_ramp(candidate.edge)) {
                    builder_.lay_wide(candidate.edge, smaller(random_.between(28, 64), length_within(quota)));
                }
            });
        }
        for (const bool good : {true, false}) {
            fill_to(quota, [&](const Candidate& candidate) {
                if (candidate.is_good == good) {
                    lay_apart(candidate.edge, width_ + random_.below(3));
                }
            });
        }
        for (std::int32_t length = 24; length <= 96; length *= 2) {
            fill_to(quota, [&](const Candidate& candidate) {
                builder_.lay_wide(candidate.edge, smaller(length, length_within(quota)));
            });
        }
    }

    void fill_share() {
        const std::span<const Candidate> candidates = cliffs_.candidates();
        const std::int32_t needed = builder_.tiles();
        for (std::size_t done = 0; done < candidates.size() && builder_.tiles() < target_;) {
            const std::span<const Candidate> next = candidates.subspan(done, smaller(batch, candidates.size() - done));
            done += next.size();
            const auto part = static_cast<std::uint64_t>(target_ - needed) * done / candidates.size();
            const std::uint64_t edge_tiles =
                static_cast<std::uint64_t>(report_.edge_tiles) * next.size() / candidates.size();
            fill_batch(next, needed + static_cast<std::int32_t>(part),
                       static_cast<std::int32_t>(edge_tiles * gate_share / 100));
        }
        if (builder_.tiles() < target_) {
            cliffs_.for_each_edge([&](CliffEdge edge) {
                if (!builder_.is_ramp(edge) &&
                    !is_sealed(cliffs_.plateaus().at(edge.low), cliffs_.plateaus().at(edge.high))) {
                    builder_.lay_wide(edge, 0);
                }
                return builder_.tiles() < target_;
            });
        }
    }

    const Tiers& tiers_;
    const Cliffs& cliffs_;
    Grid<std::uint8_t> out_;
    RampBuilder builder_;
    std::span<const Motion> motions_;
    std::int32_t width_;
    Random random_;
    std::uint64_t districts_;
    RampReport report_;
    std::int32_t target_;
    DisjointSets<std::int32_t> regions_; ///< Of plateaus that gates join.
    bool* sealed_ = nullptr;             ///< For each plateau, whether it has its only way up.
};

/// Compares bytes as `SymmetryCheckJob` does, and names the first tile that differs from an image.
inline Status require_symmetric(const char* name, Grid<const std::uint8_t> grid, std::uint8_t mask,
                                std::uint8_t ceiling, Symmetry symmetry, Backend backend) {
    const std::span<const Motion> motions = motions_of(symmetry);
    const auto value_at = [&](Tile tile) { return smaller<std::int32_t>(grid[tile] & mask, ceiling); };
    for (std::size_t i = 1; i < motions.size() && !grid.empty(); i *= 2) {
        bool matches = false;
        dispatch(backend, SymmetryCheckJob{grid, motions[i], mask, ceiling, &matches});
        for (std::int32_t y = 0; !matches && y < grid.height(); ++y) {
            for (std::int32_t x = 0; x < grid.width(); ++x) {
                if (const Tile image = motions[i]({x, y}, grid.size()); value_at({x, y}) != value_at(image)) {
                    return Error{ErrorCode::invalid_argument,
                                 name,
                                 " lacks symmetry ",
                                 name_of(symmetry),
                                 ": ",
                                 Tile{x, y},
                                 " differs from ",
                                 image};
                }
            }
        }
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::ramps

namespace detail {

ELEVATION_API Result<RampReport> lay_ramps(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                           const RampOptions& options, const RampRequests& requests) {
    Scratch scratch{workspace};
    ramps::Cliffs cliffs{tiers};
    ELEVATION_TRY(cliffs.find(options.symmetry, workspace.backend(), scratch));
    return ramps::RampPlanner{tiers, cliffs, out, options}.run(requests, scratch);
}

ELEVATION_API void open_cliffs(const Tiers& tiers, Rect area, Grid<std::uint8_t> ramp, const RampOptions& options) {
    ramps::RampBuilder builder{tiers, ramp, options.symmetry, options.width};
    const Rect tiles = area.clipped(Rect::of(tiers.size));
    for (std::int32_t y = tiles.y0; y < tiles.y1; ++y) {
        for (std::int32_t x = tiles.x0; x < tiles.x1; ++x) {
            for (const Tile high : {Tile{x + 1, y}, Tile{x, y + 1}, Tile{x - 1, y}, Tile{x, y - 1}}) {
                const CliffEdge edge{{x, y}, high};
                if (tiles.contains(high) && tiers.level[high] > tiers.level[edge.low] && !builder.is_ramp(edge)) {
                    builder.lay_at_least(edge);
                }
            }
        }
    }
}

} // namespace detail

ELEVATION_API Result<RampReport> generate_ramps(const Tiers& tiers, Grid<std::uint8_t> out, Workspace& workspace,
                                                const RampOptions& options) {
    using detail::ramps::require_symmetric;
    ELEVATION_TRY(validate(tiers));
    ELEVATION_TRY(detail::require_tier_output("out", out, {tiers.size, tiers.level, {}, tiers.blocked}));
    ELEVATION_TRY(detail::require_in_range("share", options.share, 0, 100));
    ELEVATION_TRY(detail::require_in_range("width", options.width, 1, max_ramp_width));
    ELEVATION_TRY(detail::require_fit(options.symmetry, tiers.size));
    const detail::Avx2OnSkylake narrowed{workspace};
    ELEVATION_TRY(require_symmetric("level", tiers.level, 0xFF, 0xFF, options.symmetry, workspace.backend()));
    ELEVATION_TRY(require_symmetric("blocked", tiers.blocked, tiers.stops, 1, options.symmetry, workspace.backend()));
    return detail::lay_ramps(tiers, out, workspace, options, {});
}

} // namespace elevation
