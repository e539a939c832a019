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

/// Picks one ray if it is a steep one. The ray is not checked yet.
struct SteepRayJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* ray;
    Hit* hit; ///< Starts as a miss.
    bool* decided;
    double max_distance;
    Rect area; ///< On the map, or empty.
};

struct PickJob {
    const Surface* surface;
    const PickTables* tables;
    const Ray* rays;
    Hit* hits;
    std::size_t count;
    double max_distance; ///< Finite.
    Rect area;           ///< On the map, and not empty.
};

inline namespace ELEVATION_ISA {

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

    /// The ray is checked, and `area` is on the map and not empty.
    ELEVATION_INLINE void run(const Ray& given, Rect area, double max_distance) const {
        GridRay ray{given.origin, has_modest_length(given.direction) ? given.direction : unit_length(given.direction),
                    area};
        RayCursor at{};
        if (!ray.clip(tables, max_distance, at)) {
            return;
        }
        if (tiles_ahead(ray, at) > short_ray || cross_plain_tiles(ray, at, ray.x.end, ray.y.end) == TileTest::unusual) {
            cross_any_tiles(ray, at);
        }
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
    ELEVATION_NOINLINE void cross_any_tiles(GridRay ray, RayCursor at) const {
        std::int32_t depth = 0;
        while (depth + 1 < tables.depths &&
               tiles_ahead(ray, at) > short_ray * (1 << (PickTables::block_shift * depth))) {
            ++depth;
        }
        cross_blocks(ray, at, depth, ray.x.end, ray.y.end);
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
                if (!pass_under_tile(surface, tables, ray, at)) {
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

inline void run_scalar(const SteepRayJob& job) { *job.decided = false; }

inline void run_scalar(const RayCheckJob& job) {
    std::size_t good = 0;
    while (good < job.count && is_pickable(job.rays[good])) {
        ++good;
    }
    *job.first_bad = good;
}

ELEVATION_NOINLINE inline void march(const Surface& surface, const PickTables& tables, const Ray& ray, Rect area,
                                     double max_distance, Hit& hit) {
    hit = {};
    RayMarch<>{surface, tables, hit}.run(ray, area, max_distance);
}

inline void pick_one(const PickJob& job, std::size_t index) {
    march(*job.surface, *job.tables, job.rays[index], job.area, job.max_distance, job.hits[index]);
}

inline void run_scalar(const PickJob& job) {
    for (std::size_t i = 0; i < job.count; ++i) {
        pick_one(job, i);
    }
}

} // namespace ELEVATION_ISA
} // namespace elevation::detail
