#pragma once

// Levels each body of water. Tiles that touch, even at a corner, share a height there and so are one body.
//
// The land beside water is then drawn to its height. The nearest shore sets how strongly. The height is a blend of all
// shores in reach, since taking the nearest alone would leave a step halfway between two waters.

#include <elevation/core/grid.hpp>
#include <elevation/core/layer.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/tiers/direction.hpp>

namespace elevation::detail::inline ELEVATION_ISA::water_bodies {

/// The mean of a tile's corners.
inline double mean_over(CornerGrid<const float> heights, Tile tile) {
    const float* const south = heights.row(tile.y) + tile.x;
    const float* const north = heights.row(tile.y + 1) + tile.x;
    return (double{south[0]} + south[1] + north[0] + north[1]) / 4;
}

constexpr std::array<Corner, 4> corners_of(Tile tile) {
    return {{{tile.x, tile.y}, {tile.x + 1, tile.y}, {tile.x, tile.y + 1}, {tile.x + 1, tile.y + 1}}};
}

/// A tile's place in the ring of tiles on the map's edge, anticlockwise from the south-west; −1 for one inland.
constexpr std::int32_t place_on_rim(Size size, Tile tile) {
    if (tile.y == 0 || tile.x == size.width - 1) {
        return tile.x + tile.y;
    }
    return tile.x == 0 || tile.y == size.height - 1 ? 2 * (size.width + size.height - 2) - tile.x - tile.y : -1;
}

/// Writes the water's height at the corners of wet tiles, one body at a time.
class Leveller {
public:
    /// `max_grade` is rise over run. `seen` and `distance` are scratch space.
    Leveller(Grid<const std::uint8_t> wet, CornerGrid<const float> raw, double max_grade, Grid<std::uint8_t> seen,
             CornerGrid<std::uint32_t> distance, Allocator allocator)
        : wet_(wet), raw_(raw), max_grade_(max_grade), seen_(seen), distance_(distance), body_(allocator),
          edge_(allocator), frontier_(allocator), profile_(allocator), pools_(allocator) {}

    Status level_all(CornerGrid<float> out) {
        seen_.fill(0);
        distance_.fill(UINT32_MAX);
        for (std::int32_t y = 0; y < wet_.height(); ++y) {
            for (std::int32_t x = 0; x < wet_.width(); ++x) {
                if (wet_[{x, y}] != 0 && seen_[{x, y}] == 0) {
                    ELEVATION_TRY(find_body({x, y}));
                    ELEVATION_TRY(level_body(out));
                }
            }
        }
        return {};
    }

private:
    struct Visit {
        std::uint32_t distance;
        Corner corner;
    };

    /// The river at one whole number of tiles from its outlet, or a run of such that share a height.
    struct RiverPoint {
        double height = 0;
        double weight = 0;
        std::size_t length = 1;
        double filled = 0; ///< The height if the grade were met by filling alone.
    };

    static bool is_farther(const Visit& a, const Visit& b) { return a.distance > b.distance; }

    Status find_body(Tile first) {
        body_.clear();
        edge_.clear();
        seen_[first] = 1;
        ELEVATION_TRY(body_.push_back(first));
        for (std::size_t next = 0; next < body_.size(); ++next) {
            const Tile tile = body_[next];
            if (place_on_rim(wet_.size(), tile) >= 0) {
                ELEVATION_TRY(edge_.push_back(tile));
            }
            for (std::int32_t i = 0; i < 9; ++i) {
                const Tile beside{tile.x + i % 3 - 1, tile.y + i / 3 - 1};
                if (wet_.value_or(beside, 0) != 0 && seen_[beside] == 0) {
                    seen_[beside] = 1;
                    ELEVATION_TRY(body_.push_back(beside));
                }
            }
        }
        return {};
    }

    [[nodiscard]] double mean_of(std::span<const Tile> tiles) const {
        double sum = 0;
        for (const Tile tile : tiles) {
            sum += mean_over(raw_, tile);
        }
        return sum / static_cast<double>(tiles.size());
    }

    /// The lowest of the body's mouths, which are its unbroken runs of the rim. Empty unless it has several.
    std::span<const Tile> find_outlet() {
        const Size size = wet_.size();
        std::sort(edge_.begin(), edge_.end(),
                  [size](Tile a, Tile b) { return place_on_rim(size, a) < place_on_rim(size, b); });
        const auto is_gap = [](Tile a, Tile b) { return magnitude(a.x - b.x) > 1 || magnitude(a.y - b.y) > 1; };
        Tile* const first_gap = std::adjacent_find(edge_.begin(), edge_.end(), is_gap);
        if (first_gap == edge_.end()) {
            return {};
        }
        // Starting after a gap keeps a mouth whole where it spans the ring's seam.
        std::rotate(edge_.begin(), first_gap + 1, edge_.end());
        std::span<const Tile> lowest;
        double lowest_mean = 0;
        for (std::size_t from = 0, to = 1; to <= edge_.size(); ++to) {
            if (to == edge_.size() || is_gap(edge_[to - 1], edge_[to])) {
                const std::span<const Tile> mouth{&edge_[from], to - from};
                if (const double mean = mean_of(mouth); lowest.empty() || mean < lowest_mean) {
                    lowest = mouth;
                    lowest_mean = mean;
                }
                from = to;
            }
        }
        return lowest.size() == edge_.size() ? std::span<const Tile>{} : lowest;
    }

    Status level_body(CornerGrid<float> out) {
        const std::span<const Tile> outlet = max_grade_ > 0 ? find_outlet() : std::span<const Tile>{};
        const auto still = static_cast<float>(mean_of(body_));
        if (!outlet.empty()) {
            ELEVATION_TRY(measure_from(outlet));
            ELEVATION_TRY(fit_rising_profile());
            // The margin covers rounding to floats.
            limit_rise(0.999 * max_grade_ / steepest_distance_gradient());
        }
        for (const Tile tile : body_) {
            for (const Corner corner : corners_of(tile)) {
                out[corner] = outlet.empty() ? still : profile_at(distance_[corner]);
            }
        }
        return {};
    }

    Status offer(Corner corner, std::uint32_t distance) {
        if (distance < distance_[corner]) {
            distance_[corner] = distance;
            ELEVATION_TRY(frontier_.push_back({distance, corner}));
            std::push_heap(frontier_.begin(), frontier_.end(), is_farther);
        }
        return {};
    }

    /// Dijkstra along the sides and diagonals of wet tiles, so that no route jumps the neck of a meander.
    Status measure_from(std::span<const Tile> outlet) {
        for (const Tile tile : outlet) {
            for (const Corner corner : corners_of(tile)) {
                if (corner.x == 0 || corner.y == 0 || corner.x == wet_.width() || corner.y == wet_.height()) {
                    ELEVATION_TRY(offer(corner, 0));
                }
            }
        }
        while (!frontier_.empty()) {
            std::pop_heap(frontier_.begin(), frontier_.end(), is_farther);
            const Visit visit = frontier_.back();
            frontier_.pop_back();
            const Corner at = visit.corner;
            for (std::int32_t i = 0; i < 4 && visit.distance == distance_[at]; ++i) {
                const std::int32_t dx = i % 2 * 2 - 1;
                const std::int32_t dy = i / 2 * 2 - 1;
                if (wet_.value_or({at.x + i % 2 - 1, at.y + i / 2 - 1}, 0) != 0) {
                    ELEVATION_TRY(offer({at.x + dx, at.y}, visit.distance + straight_cost));
                    ELEVATION_TRY(offer({at.x, at.y + dy}, visit.distance + straight_cost));
                    ELEVATION_TRY(offer({at.x + dx, at.y + dy}, visit.distance + diagonal_cost));
                }
            }
        }
        return {};
    }

    /// The profile nearest the raw field that never falls upstream, by pooling adjacent violators.
    Status fit_rising_profile() {
        std::uint32_t farthest = 0;
        for (const Tile tile : body_) {
            for (const Corner corner : corners_of(tile)) {
                farthest = larger(farthest, distance_[corner]);
            }
        }
        profile_.clear();
        ELEVATION_TRY(profile_.resize(farthest / straight_cost + 2));
        for (const Tile tile : body_) {
            for (const Corner corner : corners_of(tile)) {
                RiverPoint& point = profile_[(distance_[corner] + straight_cost / 2) / straight_cost];
                point.weight += 1;
                point.height += (raw_[corner] - point.height) / point.weight;
            }
        }
        pools_.clear();
        for (RiverPoint pool : profile_) {
            while (!pools_.empty() && (pool.weight == 0 || pool.height < pools_.back().height)) {
                const RiverPoint below = pools_.back();
                pools_.pop_back();
                const double weight = pool.weight + below.weight;
                pool = {(pool.height * pool.weight + below.height * below.weight) / weight, weight,
                        pool.length + below.length};
            }
            ELEVATION_TRY(pools_.push_back(pool));
        }
        RiverPoint* point = profile_.begin();
        for (const RiverPoint& pool : pools_) {
            point = std::fill_n(point, pool.length, pool);
        }
        return {};
    }

    /// Across a triangle, distance can grow by up to √2 a tile: round a bend, or where two routes meet.
    [[nodiscard]] double steepest_distance_gradient() const {
        std::int64_t steepest = straight_cost * straight_cost;
        for (const Tile tile : body_) {
            const std::array<Corner, 4> corners = corners_of(tile);
            for (const Corner middle : {corners[1], corners[2]}) {
                const std::int64_t first = std::int64_t{distance_[middle]} - distance_[corners[0]];
                const std::int64_t second = std::int64_t{distance_[middle]} - distance_[corners[3]];
                steepest = larger(steepest, first * first + second * second);
            }
        }
        return std::sqrt(static_cast<double>(steepest)) / straight_cost;
    }

    /// Takes the mean of two profiles that rise by at most `rise` a tile: one only cuts, and the other only fills.
    void limit_rise(double rise) {
        double filled = profile_.back().height;
        for (std::size_t i = profile_.size(); i-- > 0;) {
            filled = larger(profile_[i].height, filled - rise);
            profile_[i].filled = filled;
        }
        double cut = profile_[0].height;
        for (RiverPoint& point : profile_) {
            cut = smaller(point.height, cut + rise);
            point.height = (cut + point.filled) / 2;
        }
    }

    [[nodiscard]] float profile_at(std::uint32_t distance) const {
        const RiverPoint* const point = &profile_[distance / straight_cost];
        const double share = static_cast<double>(distance % straight_cost) / straight_cost;
        return static_cast<float>(point[0].height + (point[1].height - point[0].height) * share);
    }

    Grid<const std::uint8_t> wet_;
    CornerGrid<const float> raw_;
    double max_grade_;
    Grid<std::uint8_t> seen_;
    CornerGrid<std::uint32_t> distance_; ///< From the outlet, in fifths of a tile.
    Buffer<Tile> body_;
    Buffer<Tile> edge_; ///< The body's tiles on the rim.
    Buffer<Visit> frontier_;
    Buffer<RiverPoint> profile_;
    Buffer<RiverPoint> pools_;
};

/// What one corner knows of the shores around it.
struct Pull {
    float nearest; ///< In tiles; 0 in the water.
    float weight;
    float height;
};

struct ShoreWidths {
    double full; ///< Tiles inland.
    double none;
};

inline std::int32_t wet_tiles_at(Grid<const std::uint8_t> wet, Corner corner) {
    std::int32_t count = 0;
    for (std::int32_t i = 0; i < 4; ++i) {
        // Beyond the map, the edge goes on as it is.
        const Tile tile{clamped(corner.x - i % 2, 0, wet.width() - 1), clamped(corner.y - i / 2, 0, wet.height() - 1)};
        count += wet[tile] != 0 ? 1 : 0;
    }
    return count;
}

/// Makes one corner of a shore known to the dry ones within `reach`.
inline void spread(Corner shore, float height, float reach, CornerGrid<Pull> pulls) {
    const auto span = static_cast<std::int32_t>(reach);
    const Rect around = Rect::at({shore.x, shore.y}).grown(span).clipped(Rect::of(pulls.size()));
    for (std::int32_t y = around.y0; y < around.y1; ++y) {
        for (std::int32_t x = around.x0; x < around.x1; ++x) {
            const auto squared = static_cast<float>((x - shore.x) * (x - shore.x) + (y - shore.y) * (y - shore.y));
            if (Pull& pull = pulls[{x, y}]; pull.nearest > 0 && squared < reach * reach) {
                const float distance = std::sqrt(squared);
                const float weight = larger(reach - distance, 1e-6F) / squared;
                pull.nearest = smaller(pull.nearest, distance);
                // A running mean gives a lone lake's height to the bit.
                pull.weight += weight;
                pull.height += (height - pull.height) * (weight / pull.weight);
            }
        }
    }
}

/// `offsets` holds the water's height at wet corners, and the raw field elsewhere. `pulls` is scratch space.
inline void blend_shores(Grid<const std::uint8_t> wet, ShoreWidths widths, CornerGrid<Pull> pulls,
                         CornerGrid<float> offsets) {
    const auto reach = static_cast<float>(widths.none + 0.5);
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            pulls[{x, y}] = {wet_tiles_at(wet, {x, y}) > 0 ? 0 : reach, 0, 0};
        }
    }
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            if (pulls[{x, y}].nearest == 0 && wet_tiles_at(wet, {x, y}) < 4) {
                spread({x, y}, offsets[{x, y}], reach, pulls);
            }
        }
    }
    for (std::int32_t y = 0; y < pulls.height(); ++y) {
        for (std::int32_t x = 0; x < pulls.width(); ++x) {
            const Pull& pull = pulls[{x, y}];
            float& offset = offsets[{x, y}];
            if (pull.weight > 0 && pull.nearest <= widths.full) {
                offset = pull.height;
            } else if (pull.weight > 0 && pull.nearest < widths.none) {
                const double t = (widths.none - pull.nearest) / (widths.none - widths.full);
                offset = static_cast<float>(offset + (double{pull.height} - offset) * t * t * (3 - 2 * t));
            }
        }
    }
}

} // namespace elevation::detail::inline ELEVATION_ISA::water_bodies
