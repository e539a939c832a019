#pragma once

#include <elevation/world/world.hpp>

#include "edit/rough_ground.hpp"

#include <map>

namespace elevation::test {

/// Storage as an engine might write it, which can be made to fail.
struct MemoryStore {
    using Pages = std::map<std::uint32_t, std::vector<std::byte>>;

    Pages pages;
    Pages committed;
    std::size_t reads = 0;
    std::size_t writes = 0;
    std::size_t full_from = SIZE_MAX; ///< Writes with these numbers fail.
    std::size_t full_until = SIZE_MAX;
    std::optional<PageKey> fetching{};

    [[nodiscard]] bool contains(PageKey key) const { return pages.contains(key.bits()); }

    Result<std::span<const std::byte>> read(PageKey key) {
        ++reads;
        if (fetching == key) {
            return Error{ErrorCode::busy, "on its way"};
        }
        return std::span<const std::byte>{pages.at(key.bits())};
    }

    Status write(PageKey key, std::span<const std::byte> bytes) {
        if (const std::size_t number = writes++; number >= full_from && number < full_until) {
            return Error{ErrorCode::io, "the disk is full"};
        }
        pages[key.bits()].assign(bytes.begin(), bytes.end());
        return {};
    }

    Status erase(PageKey key) {
        pages.erase(key.bits());
        return {};
    }

    Status commit() {
        committed = pages;
        return {};
    }
};

inline PageKey page_at(std::int32_t x, std::int32_t y) { return must(PageKey::create(0, x, y)); }

/// Makes the pages that a surface covers, with its tile (0, 0) at `origin`.
inline void lay(World& world, const Surface& surface, Tile origin = {}) {
    const Rect pages = detail::pages_under(Rect::at(origin, surface.size()));
    for (std::int32_t y = pages.y0; y < pages.y1; ++y) {
        for (std::int32_t x = pages.x0; x < pages.x1; ++x) {
            must(world.create_page(page_at(x, y), surface, origin));
        }
    }
}

inline StreamReport look_at(World& world, Point2 centre, std::size_t budget = SIZE_MAX) {
    return must(world.stream({&centre, 1}, budget));
}

/// Rough ground with levels, ramps, obstacles and holes.
inline Map rugged_ground(std::uint64_t seed, Size size) {
    Map map = rough_ground(seed, size);
    Map tiers = random_map(seed, size);
    map.level = std::move(tiers.level);
    map.ramp = std::move(tiers.ramp);
    Random random{seed, 1};
    for (std::size_t i = 0; i < size.area(); ++i) {
        const bool is_hole = random.below(20) == 0;
        map.holes.cells()[i] = is_hole ? 1 : 0;
        map.blocked.cells()[i] = is_hole ? blocked_by::hole : random.below(20) == 0 ? blocked_by::obstacle : 0;
    }
    return map;
}

} // namespace elevation::test
