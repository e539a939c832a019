#pragma once

// A coarse page of level n stands for 2ⁿ × 2ⁿ pages, by the height of every 2ⁿth corner. Samples are never averaged, so
// a corner has one height at all levels. Each page offers a height for each of its corners and the highest counts,
// which lets pages and coarse pages be merged in any order.
//
// Those in storage are a cache: one that is there is true to the stored pages under it, and any may be missing.

#include <elevation/detail/world/page_pool.hpp>

namespace elevation::detail {

/// A coarse page, or at level 0 a page.
struct CoarseKey {
    std::int32_t level = 0;
    Tile place{}; ///< In coarse pages of that level.

    [[nodiscard]] constexpr std::int32_t side() const { return page_side << level; }
    [[nodiscard]] constexpr Rect tiles() const {
        return Rect::at({place.x * side(), place.y * side()}, {side(), side()});
    }

    /// The south-west page, which names it in storage.
    [[nodiscard]] constexpr PageKey first_page(std::int32_t map) const {
        return page_key(map, place.x * (1 << level), place.y * (1 << level));
    }

    /// `quarter` is 0..3.
    [[nodiscard]] constexpr CoarseKey child(std::int32_t quarter) const {
        return {level - 1, {2 * place.x + quarter % 2, 2 * place.y + quarter / 2}};
    }

    [[nodiscard]] static constexpr CoarseKey over(PageKey page, std::int32_t level) {
        return {level, {page.x() >> level, page.y() >> level}};
    }

    friend constexpr bool operator==(CoarseKey, CoarseKey) = default;
};

/// What stands for no height while merging. Both lie below every height.
inline constexpr float coarse_no_page = -3e38F;
inline constexpr float coarse_hole = -2e38F;
inline constexpr float coarse_highest = 1e30F; ///< Heights are clamped to this, on either side of zero.

/// The samples of a level among the corners of `tiles`, by column and row of that level.
[[nodiscard]] constexpr Rect samples_among(Rect tiles, std::int32_t level) {
    return {-(-tiles.x0 >> level), -(-tiles.y0 >> level), (tiles.x1 >> level) + 1, (tiles.y1 >> level) + 1};
}

/// Some samples of one level, in rows with no gap.
struct CoarseSamples {
    std::int32_t level = 0;
    Rect cells{};
    float* heights = nullptr;

    [[nodiscard]] CornerGrid<float> grid() const { return {heights, cells.size()}; }
    [[nodiscard]] float& at(std::int32_t x, std::int32_t y) const {
        return heights[(y - cells.y0) * (cells.x1 - cells.x0) + (x - cells.x0)];
    }
};

namespace coarse_record {

inline constexpr std::uint32_t magic = 0x53524F43; // "CORS"
inline constexpr std::uint32_t version = 1;
inline constexpr std::int32_t side = page_side + 1;

inline constexpr std::size_t version_at = 4;
inline constexpr std::size_t key_at = 8;
inline constexpr std::size_t level_at = 12;
inline constexpr std::size_t tier_height_at = 16;
inline constexpr std::size_t smooth_scale_at = 20;
inline constexpr std::size_t heights_at = 64;
inline constexpr std::size_t heights_end = heights_at + std::size_t{4} * side * side;
inline constexpr std::size_t checksum_at = round_up<std::size_t>(heights_end, 256);
inline constexpr std::size_t size = checksum_at + 8;

} // namespace coarse_record

/// Reads a record and tests it.
[[nodiscard]] ELEVATION_API Result<std::span<const std::byte>> read_coarse_page(const PageStorage& storage,
                                                                                PageKey first, std::int32_t level);

/// Merges the world as it is now into some samples, from the coarsest records that there are. It can stop and go on.
class CoarseGatherer {
public:
    /// Clears `out`, and takes it from the pages under `from`. Those lie in 3 × 3 coarse pages of its level, at most.
    ELEVATION_API void start(const CoarseSamples& out, Rect from);

    /// True once it is done. Each read spends one of `budget`, and storage that is busy stops it too. A page that
    /// cannot be read is a hole. `trouble` gets the first failure that is not damage, or else the first damage.
    [[nodiscard]] ELEVATION_API bool run(const PageStorage& storage, PagePool& pool, std::size_t& budget,
                                         Status& trouble);

    [[nodiscard]] const CoarseSamples& samples() const { return out_; }

private:
    ELEVATION_API void push(CoarseKey key);

    CoarseSamples out_{};
    std::array<CoarseKey, 9 + 3 * coarse_levels> stack_{};
    std::size_t count_ = 0;
};

/// Writes those that are missing at and under `key`, and tells whether any page is there. None may be unsaved.
[[nodiscard]] ELEVATION_API Result<bool> store_coarse_pages(const PageStorage& storage, PagePool& pool, CoarseKey key);

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/world/coarse_page.ipp>
#endif
