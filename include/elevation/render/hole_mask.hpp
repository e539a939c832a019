#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/surface.hpp>
#include <elevation/core/workspace.hpp>

namespace elevation {

/// How much of an area has no ground. The numbers never change.
enum class HoleCover : std::uint8_t { none = 0, some = 1, all = 2 };

inline constexpr std::int32_t max_hole_mask_levels = 12;

/// Where there is no ground, as an R8 texture with mipmaps that a fragment shader discards by. So a hole keeps its
/// outline however coarse the patch that draws it. A tile has no ground if it is a hole or one of its heights is
/// missing, just as for `height_at`. It takes about 1⅓ bytes a tile.
class HoleMask {
public:
    HoleMask() = default;

    /// `levels` is from 1 to `max_hole_mask_levels`. It needs no scratch memory.
    [[nodiscard]] ELEVATION_API static Result<HoleMask> create(const Surface& surface, Workspace& workspace,
                                                               std::int32_t levels = 8, Allocator allocator = {});

    /// Follows an edit to the tiles of `dirty`, and returns the tiles that it wrote again. Allocates nothing.
    [[nodiscard]] ELEVATION_API Result<Rect> update(const Surface& surface, Rect dirty, Workspace& workspace);

    [[nodiscard]] std::int32_t levels() const { return texels_.empty() ? 0 : levels_; }

    /// One mipmap, or an absent grid if there is no such level. Tile (x, y) is in texel (x >> `level`, y >> `level`).
    /// That is 0 only if all its tiles have ground, 255 only if none has, and otherwise about the share that lack it.
    /// Level 0 is the map's size, rounded up so that every level halves exactly; texels off the map are 0.
    [[nodiscard]] ELEVATION_API Grid<const std::uint8_t> texels(std::int32_t level = 0) const;

    /// The texels of a level that hold some tiles: what to upload after `update`.
    [[nodiscard]] ELEVATION_API Rect texels_over(Rect tiles, std::int32_t level) const;

    /// Of the tiles of `area` that are on the map; `none` if there are none. Skip a patch that is all hole, and draw
    /// one that has none with a shader that does not discard, which keeps the GPU's early test of depth.
    [[nodiscard]] ELEVATION_API HoleCover cover(Rect area) const;

private:
    [[nodiscard]] ELEVATION_API Size size_of(std::int32_t level) const;
    [[nodiscard]] ELEVATION_API std::size_t offset_of(std::int32_t level) const;
    [[nodiscard]] ELEVATION_API unsigned kinds_within(Rect tiles, std::int32_t level) const;

    Size tiles_{};
    std::int32_t levels_ = 0;
    Buffer<std::uint8_t> texels_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/render/hole_mask.ipp>
#endif
