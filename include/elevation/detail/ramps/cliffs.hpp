#pragma once

#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/ramps/plateaus.hpp>
#include <elevation/generate/ramps.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/brinks_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits {

/// The best place for a ramp within 8 × 8 tiles.
struct Candidate {
    Brink brink;
    std::int32_t low_plateau;
    std::int32_t high_plateau;
    bool is_good; ///< Roomy, and straight for three tiles or more.
};

/// All that is known of a map's cliffs before any ramp is chosen. It lives in `scratch`.
class Cliffs {
public:
    explicit Cliffs(const Tiers& tiers) : tiers_(tiers) {}

    Status survey(Symmetry symmetry, Backend backend, Scratch& scratch) {
        const Size size = tiers_.size;
        const std::int32_t words = divide_up(size.width, 64);
        const BrinksJob job{
            tiers_, scratch.take_grid<TileBits>({words, size.height}),
            scratch.take_grid<std::uint8_t>({64 * words, divide_up(size.height, spot::band)}),
            scratch.take_grid<std::uint8_t>({64 * words + 2 * BrinksJob::margin, BrinksJob::row_count})};
        candidates_ = scratch.take<Candidate>(Size{divide_up(size.width, spot::band), job.spots.height()}.area());
        ELEVATION_TRY(scratch.status());
        job.spots.fill(0);
        job.rows.fill(0);
        dispatch(backend, job);
        bits_ = job.bits;
        ELEVATION_TRY(plateaus_.label(bits_, scratch));
        list_candidates(job.spots, motions_of(symmetry).subspan(1));
        return {};
    }

    [[nodiscard]] const Plateaus& plateaus() const { return plateaus_; }

    /// From south to north, and from one part of a symmetric map only.
    [[nodiscard]] std::span<const Candidate> candidates() const { return {candidates_, candidate_count_}; }

    [[nodiscard]] std::int32_t edge_tiles() const {
        std::int32_t count = 0;
        for (std::int32_t y = 0; y < bits_.height(); ++y) {
            for (std::int32_t word = 0; word < bits_.width(); ++word) {
                const TileBits& here = bits_[{word, y}];
                const std::uint64_t east =
                    (here.brink_west >> 1U) | (bits_.value_or({word + 1, y}, {}).brink_west << 63U);
                count += count_bits(here.brink_west | east | here.brink_south |
                                    bits_.value_or({word, y + 1}, {}).brink_south);
            }
        }
        return count;
    }

    /// Visits every brink until `visit` returns false.
    template <class Visit>
    void for_each_brink(Visit visit) const {
        for (const bool faces_south : {false, true}) {
            for (std::int32_t y = 0; y < bits_.height(); ++y) {
                for (std::int32_t word = 0; word < bits_.width(); ++word) {
                    const TileBits& here = bits_[{word, y}];
                    for (std::uint64_t left = faces_south ? here.brink_south : here.brink_west; left != 0;
                         left &= left - 1) {
                        if (!visit(brink_at({64 * word + std::countr_zero(left), y}, faces_south))) {
                            return;
                        }
                    }
                }
            }
        }
    }

private:
    [[nodiscard]] Brink brink_at(Tile tile, bool faces_south) const {
        const Tile other = faces_south ? Tile{tile.x, tile.y - 1} : Tile{tile.x - 1, tile.y};
        return tiers_.level[tile] < tiers_.level[other] ? Brink{tile, other} : Brink{other, tile};
    }

    [[nodiscard]] bool leads_its_orbit(Tile tile, std::span<const Motion> others) const {
        bool leads = true;
        for (const Motion motion : others) {
            const Tile image = motion(tile, tiers_.size);
            leads &= tile.y * max_side + tile.x <= image.y * max_side + image.x;
        }
        return leads;
    }

    void list_candidates(Grid<const std::uint8_t> spots, std::span<const Motion> others) {
        for (std::int32_t band = 0; band < spots.height(); ++band) {
            for (std::int32_t first = 0; first < tiers_.size.width; first += spot::band) {
                std::uint64_t any = 0;
                std::memcpy(&any, &spots[{first, band}], spot::band);
                if (any == 0) {
                    continue;
                }
                std::int32_t best = 0; // A spot, and then its column.
                for (std::int32_t column = 0; column < spot::band; ++column) {
                    best = larger(best, spots[{first + column, band}] * spot::band + column);
                }
                const std::int32_t found = best / spot::band;
                const Tile tile{first + best % spot::band, band * spot::band + found % spot::band};
                if (leads_its_orbit(tile, others)) {
                    const Brink brink = brink_at(tile, (found & spot::faces_south) != 0);
                    candidates_[candidate_count_++] = {brink, plateaus_.at(brink.low), plateaus_.at(brink.high),
                                                       found >= 6 * spot::point};
                }
            }
        }
    }

    const Tiers& tiers_;
    Grid<const TileBits> bits_;
    Plateaus plateaus_;
    Candidate* candidates_ = nullptr;
    std::size_t candidate_count_ = 0;
};

} // namespace elevation::detail::inline ELEVATION_ISA::ramp_orbits
