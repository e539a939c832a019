#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/surface/frustum.hpp>

namespace elevation {

struct LodOptions {
    std::int32_t patch_quads = 32; ///< Quads along a side of the static patch: a power of two, 2..256.
    double detail_distance = 96;   ///< Tiles from the eye that are drawn in full. Each doubling halves the detail.
    double morph_share = 0.35;     ///< The outer part of each band over which it blends into the next: 0.05..0.9.
};

/// One instance of the static patch, laid out for a GPU buffer.
struct LodPatch {
    Corner origin{};       ///< Its south-west corner.
    std::int32_t step = 1; ///< Tiles per quad: 1 at full detail, then 2, 4 and so on.
    float morph_start = 0; ///< The distance from the eye where its odd vertices begin to slide onto the even ones,
    float morph_end = 0;   ///< and where they arrive. In tiles.

    friend constexpr bool operator==(const LodPatch&, const LodPatch&) = default;
};

class LodTree;

namespace detail {

/// Of `smooth` over a cell and the corners around it.
struct LodBounds {
    float low;
    float high; ///< Below `low` where every height is missing.
};

/// One level of the tree. Its cells are one patch each.
struct LodBand {
    Size cells{};
    std::size_t first = 0; ///< In the bounds.
    float morph_start = 0;
    float reach = 0;
};

/// The tree itself, for the shader that selects: the bands from the finest, and each one's cells row by row.
struct LodTables {
    std::span<const LodBand> bands{};
    std::span<const LodBounds> bounds{};
    float smooth_scale = 1;
};

[[nodiscard]] inline LodTables tables_of(const LodTree& tree);

} // namespace detail

/// Level of detail for a heightmap, by CDLOD (Strugar, 2009): a quadtree of height bounds that chooses where to draw
/// one static patch. The vertex shader reads `smooth` from a float texture, so no mesh is ever rebuilt.
/// Bands of distance widen where the ground is steep, by as much as it takes for neighbours never to crack.
class LodTree {
public:
    LodTree() = default;

    /// `surface` needs `smooth`, and no levels: cliffs need the mesher. Holes and centre heights are not read.
    [[nodiscard]] ELEVATION_API static Result<LodTree> create(const Surface& surface, const LodOptions& options = {},
                                                              Allocator allocator = {});

    /// Follows an edit of the tiles in `dirty`. Allocates nothing.
    [[nodiscard]] ELEVATION_API Status update(const Surface& surface, Rect dirty);

    /// Writes the patches that cover the ground in `frustum`, nearer ones mostly first, and returns their number.
    /// `max_patches()` is always room enough; with too little, the error says how many there are. Allocates nothing.
    [[nodiscard]] ELEVATION_API Result<std::size_t> select(Point3 eye, const Frustum& frustum,
                                                           std::span<LodPatch> out) const;

    [[nodiscard]] std::size_t max_patches() const { return bounds_.empty() ? 0 : bands_[0].cells.area(); }
    [[nodiscard]] std::int32_t patch_quads() const { return options_.patch_quads; }
    [[nodiscard]] Size size() const { return bounds_.empty() ? Size{} : size_; } ///< In tiles.

private:
    friend detail::LodTables detail::tables_of(const LodTree& tree);

    using Bounds = detail::LodBounds;
    using Band = detail::LodBand;
    struct Selection;

    [[nodiscard]] ELEVATION_API std::size_t index_of(std::size_t level, Tile cell) const;
    ELEVATION_API void measure(const Surface& surface, Tile cell);
    ELEVATION_API void merge(std::size_t level, Tile cell);
    ELEVATION_API void space_bands();
    ELEVATION_API void visit(std::size_t level, Tile cell, Selection& selection) const;

    LodOptions options_{};
    Size size_{};
    float scale_ = 1;
    std::size_t levels_ = 0;
    std::array<Band, 16> bands_{};
    Buffer<Bounds> bounds_;
};

inline detail::LodTables detail::tables_of(const LodTree& tree) {
    return {{tree.bands_.data(), tree.bounds_.empty() ? 0 : tree.levels_}, tree.bounds_, tree.scale_};
}

/// Where vertex (`column`, `row`) of a patch is drawn: what the vertex shader computes, for tests and CPU renderers.
/// Vertices beyond the map fold onto its edge. z is NaN beside a missing height, or if `surface` has no `smooth`.
[[nodiscard]] ELEVATION_API Point3 lod_vertex(const Surface& surface, const LodPatch& patch, std::int32_t column,
                                              std::int32_t row, Point3 eye);

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/lod/lod.ipp>
#endif
