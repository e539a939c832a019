#pragma once

// The jobs of picking, and the march, which is their scalar back end.
//
// A ray crosses a block in one step if it stays above the block's top, or below its bottom. If not, it drops to that
// top and goes on through smaller blocks, and at last through tiles. Most rays are short and stay above plain ground.
// They finish in one flat loop whose state fits the registers, and the others carry on from where that stops.

#include <elevation/detail/pick/ray_tile.hpp>

namespace elevation::detail {

/// Finds the first ray that cannot be picked, or `count`.
struct RayCheckJob {
    const Ray* rays;
    std::size_t count;
    std::size_t* first_bad;
};

/// Picks one ray, unless it needs the march. The ray is not checked yet.
struct LoneRayJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* ray;
    Hit* hit; ///< Starts as a miss.
    bool* decided;
    double max_distance;
    Rect area; ///< On the map, or empty.

    static constexpr bool is_narrow = true;
};

struct PickJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* rays;
    Hit* hits;
    std::size_t count;
    double max_distance; ///< Finite.
    Rect area;           ///< On the map, and not empty.
    bool coherent;

    /// Decides a ray that a kernel leaves. Every back end calls the same code, so they all graze alike.
    void (*march)(const PickJob& job, const Ray& ray, Hit& hit);
};

inline namespace ELEVATION_ISA {

/// Whether all of a tile's ground, or where it would be, lies above a height. It may be false for a few that do.
[[nodiscard]] ELEVATION_INLINE bool lies_above(const Surface& surface, const PickTables& tables, Tile tile, double z) {
    const unsigned code = tables.tilts[tile];
    const std::int32_t level = surface.tiers.level.empty() ? 0 : surface.tiers.level[tile];
    float lowest = 0;
    if (!surface.smooth.empty()) {
        const float* const south = &surface.smooth[{tile.x, tile.y}];
        const float* const north = south + surface.smooth.stride();
        if (is_missing((south[0] + south[1]) + (north[0] + north[1]))) {
            return false;
        }
        lowest = smaller(smaller(south[0], south[1]), smaller(north[0], north[1]));
    }
    const auto twelfths = static_cast<float>(twelfths_per_level * (level - (code != 0 ? 1 : 0)));
    return code != irregular_tilt && z + GridRay::on_ground < ground_height(surface, twelfths, lowest);
}

/// For a ray that has just passed under a tile, steps on to the last of a short run that it is plainly under. No wall
/// between two such tiles reaches down to it.
ELEVATION_INLINE void pass_under_run(const Surface& surface, const PickTables& tables, const GridRay& ray,
                                     RayCursor& at) {
    RayCursor next = at;
    for (int count = 0; count < 64 && next.x < ray.x.end && next.y < ray.y.end && next.t <= ray.end; ++count) {
        const RayCursor here = next;
        next.step(next.x + 1, ray.x.time_at(next.x + 1), next.y + 1, ray.y.time_at(next.y + 1));
        if (!lies_above(surface, tables, ray.tile_at(here), larger(ray.z_at(here.t), ray.z_at(next.t)))) {
            return;
        }
        at = here;
    }
}

/// Told each time that a march reads the terrain. The benchmark counts them.
struct NoTally {
    void operator()() const {}
};

template <class Tally = NoTally>
struct RayMarch {
    const Surface& surface;
    const PickTables& tables; ///< The surface's.
    Hit& hit;                 ///< Starts as a miss.
    Tally tally{};

    /// The ray is checked, and `area` is on the map and not empty. It goes round corners on one `side`, 1 or −1, and
    /// returns whether it met any.
    ELEVATION_INLINE bool run(const Ray& given, Rect area, double max_distance, double side = 1) const {
        GridRay ray{given.origin, has_modest_length(given.direction) ? given.direction : unit_length(given.direction),
                    area};
        RayCursor at{};
        if (!ray.clip(tables, max_distance, side, at)) {
            return false;
        }
        if (tiles_ahead(ray, at) > short_ray || cross_plain_tiles(ray, at, ray.x.end, ray.y.end) == TileTest::unusual) {
            return cross_any_tiles(ray, at);
        }
        return at.met_corner;
    }

private:
    /// A ray that can cross more tiles than this starts in wider blocks.
    static constexpr double short_ray = 48;

    [[nodiscard]] static ELEVATION_INLINE double tiles_ahead(const GridRay& ray, const RayCursor& at) {
        return (ray.end - at.t) * (std::fabs(ray.x.velocity) + std::fabs(ray.y.velocity));
    }

    [[nodiscard]] static ELEVATION_INLINE bool is_before(const GridRay& ray, const RayCursor& at, std::int32_t end_x,
                                                         std::int32_t end_y) {
        return at.x < end_x && at.y < end_y && at.t <= ray.end;
    }

    /// Steps over a block that the ray clears, and returns true. Otherwise leaves the cursor at the first of the
    /// block's tiles that the ray may touch. While it skips blocks, the cursor names only some tile of each.
    ELEVATION_INLINE bool skip_block(const GridRay& ray, RayCursor& at, std::int32_t depth, bool also_below) const {
        tally();
        const std::int32_t shift = PickTables::block_shift * (depth + 1);
        const std::int32_t line_x = (at.x | ((1 << shift) - 1)) + 1;
        const std::int32_t line_y = (at.y | ((1 << shift) - 1)) + 1;
        const double time_x = ray.x.time_at(line_x);
        const double time_y = ray.y.time_at(line_y);
        const double leave = smaller(time_x, time_y);
        const Tile block{ray.tile_at(at).x >> shift, ray.tile_at(at).y >> shift};
        const double at_top = ray.time_at_height(tables.tops[depth][block]);
        const bool above = ray.rise < 0 ? leave < at_top : at_top < at.t;
        if (above || (also_below && !at.aloft && at.entry != Entry::within &&
                      larger(ray.z_at(at.t), ray.z_at(leave)) < tables.bottoms[depth][block])) {
            at.step(line_x, time_x, line_y, time_y);
            at.aloft = above;
            return true;
        }
        at.t = ray.rise < 0 ? larger(at.t, at_top) : at.t;
        if (at.t <= ray.end) {
            at.x = ray.x.cell_before(at.t, at.x, smaller(line_x, ray.x.end));
            at.y = ray.y.cell_before(at.t, at.y, smaller(line_y, ray.y.end));
        }
        return at.t > ray.end;
    }

    /// Through the smallest blocks and their plain tiles, until a hit, an unusual tile, or `end_x` or `end_y`.
    ELEVATION_INLINE TileTest cross_plain_tiles(const GridRay& ray, RayCursor& at, std::int32_t end_x,
                                                std::int32_t end_y) const {
        do {
            if (skip_block(ray, at, 0, false)) {
                continue;
            }
            const std::int32_t block_end_x = smaller((at.x | (PickTables::block_side - 1)) + 1, end_x);
            const std::int32_t block_end_y = smaller((at.y | (PickTables::block_side - 1)) + 1, end_y);
            do {
                tally();
                const double time_x = ray.x.time_at(at.x + 1);
                const double time_y = ray.y.time_at(at.y + 1);
                const double leave = larger(at.t, smaller(smaller(time_x, time_y), ray.end));
                if (const TileTest test = intersect_plain_tile(surface, tables, ray, at, leave, hit);
                    test != TileTest::miss) {
                    return test;
                }
                at.step(at.x + 1, time_x, at.y + 1, time_y);
                at.aloft = true;
            } while (is_before(ray, at, block_end_x, block_end_y));
        } while (is_before(ray, at, end_x, end_y));
        return TileTest::miss;
    }

    /// It takes copies, so that the caller's can stay in registers.
    ELEVATION_NOINLINE bool cross_any_tiles(GridRay ray, RayCursor at) const {
        std::int32_t depth = 0;
        while (depth + 1 < tables.depths &&
               tiles_ahead(ray, at) > short_ray * (1 << (PickTables::block_shift * depth))) {
            ++depth;
        }
        cross_blocks(ray, at, depth, ray.x.end, ray.y.end);
        return at.met_corner;
    }

    /// Through the blocks of one depth, until a hit, or `end_x` or `end_y`.
    ELEVATION_NOINLINE void cross_blocks(GridRay& ray, RayCursor& at, std::int32_t depth, std::int32_t end_x,
                                         std::int32_t end_y) const {
        const std::int32_t within = (1 << (PickTables::block_shift * (depth + 1))) - 1;
        while (!hit && is_before(ray, at, end_x, end_y)) {
            if (depth == 0 && at.aloft) {
                RayCursor cursor = at;
                const TileTest test = cross_plain_tiles(ray, cursor, end_x, end_y);
                at = cursor;
                hit = test == TileTest::unusual ? TileIntersector{surface, ray, at}.intersect() : hit;
            } else if (skip_block(ray, at, depth, true)) {
                continue;
            } else if (depth > 0) {
                cross_blocks(ray, at, depth - 1, smaller((at.x | within) + 1, end_x),
                             smaller((at.y | within) + 1, end_y));
            } else {
                tally();
                if (pass_under_tile(surface, tables, ray, at)) {
                    pass_under_run(surface, tables, ray, at);
                } else {
                    hit = TileIntersector{surface, ray, at}.intersect();
                }
            }
        }
    }
};

[[nodiscard]] ELEVATION_INLINE bool is_pickable(Point3 origin) {
    constexpr std::uint64_t limit = magnitude_bits(farthest_coordinate);
    return magnitude_bits(origin.x) <= limit && magnitude_bits(origin.y) <= limit && magnitude_bits(origin.z) <= limit;
}

[[nodiscard]] ELEVATION_INLINE bool is_pickable(const Ray& ray) {
    return is_pickable(ray.origin) && (has_modest_length(ray.direction) || points_somewhere(ray.direction));
}

inline void run_scalar(const LoneRayJob& job) { *job.decided = false; }

inline void run_scalar(const RayCheckJob& job) {
    std::size_t good = 0;
    while (good < job.count && is_pickable(job.rays[good])) {
        ++good;
    }
    *job.first_bad = good;
}

/// One march, whose hit stands if it is plainly nearer than `best`. Returns whether it met a corner.
ELEVATION_NOINLINE inline bool march_once(const PickJob& job, const Ray& ray, double side, Hit& best) {
    Hit hit{};
    const bool met_corner = RayMarch<>{*job.surface, *job.tables, hit}.run(ray, job.area, job.max_distance, side);
    if (hit && (!best || hit.distance < best.distance - GridRay::on_ground)) {
        best = hit;
        best.distance = smaller(hit.distance, job.max_distance);
    }
    return met_corner;
}

/// The rule for a graze lives here. A ray through a corner, or along a line between tiles, is marched on each side.
inline void march(const PickJob& job, const Ray& ray, Hit& hit) {
    hit = {};
    const double still = longest_part(ray.direction) * 1e-14;
    const auto keeps_to_line = [still](double from, double speed) {
        return std::fabs(speed) <= still && std::fabs(from - std::round(from)) <= touching_aside;
    };
    const bool on_x = keeps_to_line(ray.origin.x, ray.direction.x);
    const bool on_y = keeps_to_line(ray.origin.y, ray.direction.y);
    if (!on_x && !on_y) [[likely]] {
        if (march_once(job, ray, 1, hit)) {
            march_once(job, ray, -1, hit);
        }
        return;
    }
    constexpr double aside = 4 * touching_aside;
    Ray beside{ray.origin, {on_x ? 0 : ray.direction.x, on_y ? 0 : ray.direction.y, ray.direction.z}};
    for (int west = 0; west <= (on_x ? 1 : 0); ++west) {
        for (int south = 0; south <= (on_y ? 1 : 0); ++south) {
            beside.origin.x = ray.origin.x + (on_x ? aside * (1 - 2 * west) : 0);
            beside.origin.y = ray.origin.y + (on_y ? aside * (1 - 2 * south) : 0);
            march_once(job, beside, 1, hit);
        }
    }
    hit.point.x = hit && on_x ? std::round(ray.origin.x) : hit.point.x;
    hit.point.y = hit && on_y ? std::round(ray.origin.y) : hit.point.y;
}

inline void run_scalar(const PickJob& job) {
    for (std::size_t i = 0; i < job.count; ++i) {
        job.march(job, job.rays[i], job.hits[i]);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
