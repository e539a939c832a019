#pragma once

#include <elevation/world/hills.hpp>
#include <elevation/world/horizon.hpp>

#include "world/worlds.hpp"

namespace elevation::test {

/// Small patches and little detail, so that a few pages span many levels.
inline constexpr HorizonOptions short_view{.distance = 900, .patch_quads = 8, .detail_distance = 40};

/// Coarse pages as an engine might keep them, beside a `MemoryStore`.
struct CoarseStore {
    std::map<std::pair<std::int32_t, std::uint32_t>, std::vector<std::byte>> pages;
    std::size_t room = SIZE_MAX; ///< This many more writes succeed.

    [[nodiscard]] bool contains(PageKey first, std::int32_t level) const {
        return pages.contains({level, first.bits()});
    }
    Result<std::span<const std::byte>> read(PageKey first, std::int32_t level) {
        return std::span<const std::byte>{pages.at({level, first.bits()})};
    }
    Status write(PageKey first, std::int32_t level, std::span<const std::byte> bytes) {
        if (room == 0) {
            return Error{ErrorCode::io, "the disk is full"};
        }
        --room;
        pages[{level, first.bits()}].assign(bytes.begin(), bytes.end());
        return {};
    }
    Status erase(PageKey first, std::int32_t level) {
        pages.erase({level, first.bits()});
        return {};
    }
};

struct Stores {
    MemoryStore fine;
    CoarseStore coarse;

    PageStorage storage() {
        PageStorage both = PageStorage::of(fine, {.tier_height = 2, .smooth_scale = 0.5F});
        both.coarse = CoarseStorage::of(coarse);
        return both;
    }
};

inline constexpr Rect island{-256, -128, 256, 256};

/// Has cliffs along the borders of its pages, and with holes, some large enough to be seen.
inline Map island_ground(bool with_holes) {
    Map map = rugged_ground(3, island.size());
    map.tier_height = 2;
    map.smooth_scale = 0.5F;
    map.holes.grid().fill(0);
    for (const Rect hole : {Rect{120, 120, 140, 131}, Rect{250, 0, 256, 70}, Rect{0, 300, 40, 384}}) {
        map.holes.grid().window(hole).fill(with_holes ? 1 : 0);
    }
    return map;
}

inline std::vector<HorizonPatch> patches_of(const Horizon& horizon, const Frustum& frustum = {}) {
    std::vector<HorizonPatch> patches(horizon.max_patches());
    patches.resize(must(horizon.select(frustum, patches)));
    return patches;
}

/// The height that is drawn at a point, or NaN.
inline float drawn_height(const Horizon& horizon, Point2 point) {
    const Picked picked = horizon.pick({{point.x, point.y, 1000}, {0, 0, -1}});
    return picked ? static_cast<float>(picked->point.z) : missing_height;
}

} // namespace elevation::test
