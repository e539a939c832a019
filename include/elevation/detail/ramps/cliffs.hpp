#pragma once

// A map's cliffs: the plateaus that they part, how to follow one, and the best places for ramps.

#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/dispatch.hpp>
#include <elevation/detail/base/scratch.hpp>
#include <elevation/detail/grid/disjoint_sets.hpp>
#include <elevation/detail/ramps/cliffs_job.hpp>
#include <elevation/generate/ramps.hpp>

#if ELEVATION_WITH_KERNELS
#include <elevation/detail/ramps/ramps_kernel.hpp>
#endif

namespace elevation::detail::inline ELEVATION_ISA::ramps {

/// The pieces of open ground on one level, numbered from 0. The work is by runs of tiles, not by tiles.
class Plateaus {
public:
    Status label(Grid<const TileBits> bits, Scratch& scratch) {
        bits_ = bits;
        runs_before_ = scratch.take_grid<std::int32_t>(bits.size());
        ELEVATION_TRY(scratch.status());
        std::int32_t runs = 0;
        for (std::int32_t y = 0; y < bits.height(); ++y) {
            for (std::int32_t word = 0; word < bits.width(); ++word) {
                runs_before_[{word, y}] = runs;
                runs += count_bits(bits[{word, y}].starts_run);
            }
        }
        of_run_ = scratch.take<std::int32_t>(static_cast<std::size_t>(runs));
        ELEVATION_TRY(scratch.status());
        const DisjointSets<std::int32_t> sets{of_run_};
        sets.reset(runs);
        for (std::int32_t y = 1; y < bits.height(); ++y) {
            join_to_south(sets, y);
        }
        for (std::int32_t run = 0; run < runs; ++run) {
            of_run_[run] = of_run_[run] == run ? count_++ : of_run_[of_run_[run]];
        }
        return {};
    }

    [[nodiscard]] std::int32_t count() const { return count_; }

    /// The tile is open.
    [[nodiscard]] std::int32_t at(Tile tile) const {
        return of_run_[run_at({tile.x >> 6, tile.y}, UINT64_MAX >> (63 - (tile.x & 63)))];
    }

private:
    [[nodiscard]] ELEVATION_INLINE std::int32_t run_at(Tile word, std::uint64_t up_to_tile) const {
        return runs_before_[word] + count_bits(bits_[word].starts_run & up_to_tile) - 1;
    }

    /// Two runs are joined at the first tile that they share.
    void join_to_south(DisjointSets<std::int32_t> sets, std::int32_t y) const {
        std::uint64_t carry = 0;
        for (std::int32_t word = 0; word < bits_.width(); ++word) {
            const TileBits& here = bits_[{word, y}];
            std::uint64_t firsts = here.joins_south & (here.starts_run | ~((here.joins_south << 1U) | carry));
            carry = here.joins_south >> 63U;
            for (; firsts != 0; firsts &= firsts - 1) {
                const std::uint64_t up_to_tile = firsts ^ (firsts - 1);
                sets.join(run_at({word, y}, up_to_tile), run_at({word, y - 1}, up_to_tile));
            }
        }
    }

    Grid<const TileBits> bits_;
    Grid<std::int32_t> runs_before_;
    std::int32_t* of_run_ = nullptr;
    std::int32_t count_ = 0;
};

/// Follows a cliff an edge at a time. It stops at the map's border, at a blocked tile, at a third level and where two
/// cliffs cross, so all the edges that it meets lie between the same two plateaus.
class CliffWalker {
public:
    /// `side` is 1 to keep the high ground on the right, and −1 on the left.
    CliffWalker(const Tiers& tiers, CliffEdge start, std::int32_t side)
        : tiers_(tiers), at_(start), low_level_(tiers.level[start.low]), side_(side) {}

    [[nodiscard]] CliffEdge edge() const { return at_; }

    /// The corner at which the edge ends, going this way.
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
    CliffEdge at_;
    std::int32_t low_level_;
    std::int32_t side_;
};

/// An unbroken length of cliff, which grows at both ends from its middle.
class CliffSection {
public:
    static constexpr std::int32_t max_length = 256;

    CliffSection(const Tiers& tiers, CliffEdge middle) : ends_{{tiers, middle, 1}, {tiers, middle, -1}} {
        edges_[0] = middle;
        const Corner first = ends_[0].corner_ahead();
        south_west_ = north_east_ = first;
        cover(ends_[1].corner_ahead());
    }

    [[nodiscard]] std::span<const CliffEdge> edges() const { return {edges_, static_cast<std::size_t>(length_)}; }
    [[nodiscard]] std::int32_t length() const { return length_; }
    [[nodiscard]] std::span<const CliffWalker, 2> ends() const { return ends_; }

    /// The longer side of its bounds. A section that is closed has no ends to squeeze between.
    [[nodiscard]] bool spans(std::int32_t width) const {
        return closed_ || larger(north_east_.x - south_west_.x, north_east_.y - south_west_.y) >= width;
    }

    /// Adds an edge, at each end in turn. False if neither can go on.
    ELEVATION_INLINE bool grow() {
        const std::int32_t turn = length_ & 1;
        return !closed_ && length_ < max_length && (grow_at(turn) || grow_at(1 - turn));
    }

private:
    ELEVATION_INLINE bool grow_at(std::int32_t which) {
        CliffWalker& end = ends_[which];
        if (!end.advance()) {
            return false;
        }
        closed_ = end.edge() == ends_[1 - which].edge();
        edges_[length_++] = end.edge();
        cover(end.corner_ahead());
        return true;
    }

    ELEVATION_INLINE void cover(Corner corner) {
        south_west_ = {smaller(south_west_.x, corner.x), smaller(south_west_.y, corner.y)};
        north_east_ = {larger(north_east_.x, corner.x), larger(north_east_.y, corner.y)};
    }

    CliffWalker ends_[2];
    union {
        CliffEdge edges_[max_length]; // In a union so that it is not cleared for each section.
    };
    std::int32_t length_ = 1;
    Corner south_west_;
    Corner north_east_;
    bool closed_ = false; ///< It runs all the way round a hill or a hollow.
};

/// The best place for a ramp within 8 × 8 tiles.
struct Candidate {
    CliffEdge edge;
    std::int32_t low_plateau;
    std::int32_t high_plateau;
    bool is_good; ///< Roomy, and straight for three tiles or more.
};

/// All that is known of a map's cliffs before any ramp is chosen. It lives in `scratch`.
class Cliffs {
public:
    explicit Cliffs(const Tiers& tiers) : tiers_(tiers) {}

    Status find(Symmetry symmetry, Backend backend, Scratch& scratch) {
        const Size size = tiers_.size;
        const std::int32_t words = divide_up(size.width, 64);
        const CliffsJob job{
            tiers_, scratch.take_grid<TileBits>({words, size.height}),
            scratch.take_grid<std::uint8_t>({64 * words, divide_up(size.height, best_edge::block)}),
            scratch.take_grid<std::uint8_t>({64 * words + 2 * CliffsJob::margin, CliffsJob::row_count})};
        candidates_ =
            scratch.take<Candidate>(Size{divide_up(size.width, best_edge::block), job.best_edges.height()}.area());
        ELEVATION_TRY(scratch.status());
        job.best_edges.fill(0);
        job.rows.fill(0);
        dispatch(backend, job);
        bits_ = job.bits;
        ELEVATION_TRY(plateaus_.label(bits_, scratch));
        list_candidates(job.best_edges, motions_of(symmetry).subspan(1));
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
                    (here.cliff_west >> 1U) | (bits_.value_or({word + 1, y}, {}).cliff_west << 63U);
                count += count_bits(here.cliff_west | east | here.cliff_south |
                                    bits_.value_or({word, y + 1}, {}).cliff_south);
            }
        }
        return count;
    }

    /// Visits every cliff edge until `visit` returns false.
    template <class Visit>
    void for_each_edge(Visit visit) const {
        for (const bool faces_south : {false, true}) {
            for (std::int32_t y = 0; y < bits_.height(); ++y) {
                for (std::int32_t word = 0; word < bits_.width(); ++word) {
                    const TileBits& here = bits_[{word, y}];
                    for (std::uint64_t left = faces_south ? here.cliff_south : here.cliff_west; left != 0;
                         left &= left - 1) {
                        if (!visit(edge_at({64 * word + std::countr_zero(left), y}, faces_south))) {
                            return;
                        }
                    }
                }
            }
        }
    }

private:
    [[nodiscard]] CliffEdge edge_at(Tile tile, bool faces_south) const {
        const Tile other = faces_south ? Tile{tile.x, tile.y - 1} : Tile{tile.x - 1, tile.y};
        return tiers_.level[tile] < tiers_.level[other] ? CliffEdge{tile, other} : CliffEdge{other, tile};
    }

    [[nodiscard]] bool leads_its_orbit(Tile tile, std::span<const Motion> others) const {
        bool leads = true;
        for (const Motion motion : others) {
            const Tile image = motion(tile, tiers_.size);
            leads &= tile.y * max_side + tile.x <= image.y * max_side + image.x;
        }
        return leads;
    }

    void list_candidates(Grid<const std::uint8_t> best_edges, std::span<const Motion> others) {
        for (std::int32_t row = 0; row < best_edges.height(); ++row) {
            for (std::int32_t first = 0; first < tiers_.size.width; first += best_edge::block) {
                std::uint64_t any = 0;
                std::memcpy(&any, &best_edges[{first, row}], best_edge::block);
                if (any == 0) {
                    continue;
                }
                std::int32_t best = 0; // A byte of `best_edges`, and then its column.
                for (std::int32_t column = 0; column < best_edge::block; ++column) {
                    best = larger(best, best_edges[{first + column, row}] * best_edge::block + column);
                }
                const std::int32_t found = best / best_edge::block;
                const Tile tile{first + best % best_edge::block, row * best_edge::block + found % best_edge::block};
                if (leads_its_orbit(tile, others)) {
                    const CliffEdge edge = edge_at(tile, (found & best_edge::faces_south) != 0);
                    candidates_[candidate_count_++] = {edge, plateaus_.at(edge.low), plateaus_.at(edge.high),
                                                       found >= 6 * best_edge::point};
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

} // namespace elevation::detail::inline ELEVATION_ISA::ramps
