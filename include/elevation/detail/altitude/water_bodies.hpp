#pragma once

// Levels each body of water. Tiles that touch, even at a corner, share a height there and so are one body.
//
// A river's height is a function of the distance to its outlet. Still water adds no distance, and so lies flat.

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

inline Status require_wet(const char* name, std::span<const Tile> tiles, Grid<const std::uint8_t> wet) {
    for (std::size_t i = 0; i < tiles.size(); ++i) {
        if (wet.value_or(tiles[i], 0) == 0) {
            return Error{ErrorCode::invalid_argument,
                         name,
                         i,
                         " is at ",
                         tiles[i],
                         wet.contains(tiles[i]) ? ", which is dry" : ", off the map"};
        }
    }
    return {};
}

/// The fields of `LevelWaterOptions` that say how water runs.
struct Courses {
    double max_grade;
    Grid<const std::uint8_t> flowing;
    std::span<const Tile> springs;
    std::span<const Tile> outlets;
};

/// Writes the water's height at the corners of wet tiles, one body at a time.
class Leveller {
public:
    /// `marks` and `distance` are scratch space.
    Leveller(Grid<const std::uint8_t> wet, CornerGrid<const float> raw, const Courses& options,
             Grid<std::uint8_t> marks, CornerGrid<std::uint32_t> distance, Allocator allocator)
        : wet_(wet), raw_(raw), options_(options), marks_(marks), distance_(distance), body_(allocator),
          edge_(allocator), mouths_(allocator), frontier_(allocator), profile_(allocator), pools_(allocator) {}

    Status level_all(CornerGrid<float> out) {
        marks_.fill(0);
        for (const Tile tile : options_.springs) {
            marks_[tile] |= spring_mark;
        }
        for (const Tile tile : options_.outlets) {
            marks_[tile] |= outlet_mark;
        }
        distance_.fill(UINT32_MAX);
        for (std::int32_t y = 0; y < wet_.height(); ++y) {
            for (std::int32_t x = 0; x < wet_.width(); ++x) {
                if (wet_[{x, y}] != 0 && (marks_[{x, y}] & seen_mark) == 0) {
                    ELEVATION_TRY(find_body({x, y}));
                    ELEVATION_TRY(level_body(out));
                }
            }
        }
        return {};
    }

private:
    static constexpr std::uint8_t seen_mark = 1;
    static constexpr std::uint8_t spring_mark = 2;
    static constexpr std::uint8_t outlet_mark = 4;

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
        marks_[first] |= seen_mark;
        ELEVATION_TRY(body_.push_back(first));
        for (std::size_t next = 0; next < body_.size(); ++next) {
            const Tile tile = body_[next];
            if (place_on_rim(wet_.size(), tile) >= 0) {
                ELEVATION_TRY(edge_.push_back(tile));
            }
            for (std::int32_t i = 0; i < 9; ++i) {
                const Tile beside{tile.x + i % 3 - 1, tile.y + i / 3 - 1};
                if (wet_.value_or(beside, 0) != 0 && (marks_[beside] & seen_mark) == 0) {
                    marks_[beside] |= seen_mark;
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

    [[nodiscard]] bool flows(Tile tile) const { return options_.flowing.value_or(tile, 1) != 0; }

    [[nodiscard]] bool any_marked(std::span<const Tile> tiles, std::uint8_t mark) const {
        return std::any_of(tiles.begin(), tiles.end(), [&](Tile tile) { return (marks_[tile] & mark) != 0; });
    }

    [[nodiscard]] std::span<const Tile> body() const { return {body_.data(), body_.size()}; }

    /// Splits the body's tiles on the rim into their unbroken runs.
    Status find_mouths() {
        const Size size = wet_.size();
        std::sort(edge_.begin(), edge_.end(),
                  [size](Tile a, Tile b) { return place_on_rim(size, a) < place_on_rim(size, b); });
        const auto is_gap = [](Tile a, Tile b) { return magnitude(a.x - b.x) > 1 || magnitude(a.y - b.y) > 1; };
        // Starting after a gap keeps a mouth whole where it spans the ring's seam.
        if (Tile* const first_gap = std::adjacent_find(edge_.begin(), edge_.end(), is_gap); first_gap != edge_.end()) {
            std::rotate(edge_.begin(), first_gap + 1, edge_.end());
        }
        mouths_.clear();
        for (std::size_t from = 0, to = 1; to <= edge_.size(); ++to) {
            if (to == edge_.size() || is_gap(edge_[to - 1], edge_[to])) {
                ELEVATION_TRY(mouths_.push_back({&edge_[from], to - from}));
                from = to;
            }
        }
        return {};
    }

    [[nodiscard]] bool is_river() const {
        if (options_.flowing.empty()) {
            return mouths_.size() > 1 || any_marked(body(), spring_mark | outlet_mark);
        }
        return std::any_of(body_.begin(), body_.end(), [this](Tile tile) { return flows(tile); });
    }

    /// Of the mouths with no spring, a sea's before a river's, and then the lowest. Empty if there is none.
    [[nodiscard]] std::span<const Tile> best_mouth() const {
        std::span<const Tile> best;
        std::pair<bool, double> best_rank;
        for (const std::span<const Tile> mouth : mouths_) {
            const std::pair rank{std::all_of(mouth.begin(), mouth.end(), [this](Tile tile) { return flows(tile); }),
                                 mean_of(mouth)};
            if (!any_marked(mouth, spring_mark) && (best.empty() || rank < best_rank)) {
                best = mouth;
                best_rank = rank;
            }
        }
        return best;
    }

    Status start_at_mouth(std::span<const Tile> mouth) {
        for (const Tile tile : mouth) {
            for (const Corner corner : corners_of(tile)) {
                if (corner.x == 0 || corner.y == 0 || corner.x == wet_.width() || corner.y == wet_.height()) {
                    ELEVATION_TRY(offer(corner, 0));
                }
            }
        }
        return {};
    }

    Status start_at_tiles(std::uint8_t mark) {
        for (const Tile tile : body_) {
            for (const Corner corner : corners_of(tile)) {
                ELEVATION_TRY((marks_[tile] & mark) != 0 ? offer(corner, 0) : Status{});
            }
        }
        return {};
    }

    /// Gives a river that has no way out an outlet: the tile farthest from its springs, or with none the lowest.
    Status mark_sink() {
        ELEVATION_TRY(start_at_tiles(spring_mark));
        const bool has_spring = !frontier_.empty();
        ELEVATION_TRY(measure());
        const auto height_of = [&](Tile tile) {
            double distance = 0;
            for (const Corner corner : corners_of(tile)) {
                distance += distance_[corner];
            }
            return has_spring ? -distance : mean_over(raw_, tile);
        };
        const auto is_lower = [&](Tile a, Tile b) { return height_of(a) < height_of(b); };
        marks_[*std::min_element(body_.begin(), body_.end(), is_lower)] |= outlet_mark;
        for (const Tile tile : body_) {
            distance_.window(Rect::at(tile)).fill(UINT32_MAX);
        }
        return {};
    }

    Status start_at_outlets() {
        if (!any_marked(body(), outlet_mark)) {
            if (const std::span<const Tile> mouth = best_mouth(); !mouth.empty()) {
                return start_at_mouth(mouth);
            }
            ELEVATION_TRY(mark_sink());
        }
        for (const std::span<const Tile> mouth : mouths_) {
            // A river that runs along the map's edge has its spring in the same mouth as its outlet.
            if (any_marked(mouth, outlet_mark) && !any_marked(mouth, spring_mark)) {
                ELEVATION_TRY(start_at_mouth(mouth));
                for (const Tile tile : mouth) {
                    marks_[tile] = seen_mark;
                }
            }
        }
        return start_at_tiles(outlet_mark);
    }

    Status level_body(CornerGrid<float> out) {
        ELEVATION_TRY(find_mouths());
        const bool is_graded = options_.max_grade > 0 && is_river();
        const auto still = static_cast<float>(mean_of(body_));
        if (is_graded) {
            ELEVATION_TRY(start_at_outlets());
            ELEVATION_TRY(measure());
            ELEVATION_TRY(fit_rising_profile());
            // The margin covers rounding to floats.
            limit_rise(0.999 * (options_.max_grade / 100) / steepest_distance_gradient());
        }
        for (const Tile tile : body_) {
            for (const Corner corner : corners_of(tile)) {
                out[corner] = is_graded ? profile_at(distance_[corner]) : still;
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
    Status measure() {
        while (!frontier_.empty()) {
            std::pop_heap(frontier_.begin(), frontier_.end(), is_farther);
            const Visit visit = frontier_.back();
            frontier_.pop_back();
            const Corner at = visit.corner;
            for (std::int32_t i = 0; i < 4 && visit.distance == distance_[at]; ++i) {
                const std::int32_t dx = i % 2 * 2 - 1;
                const std::int32_t dy = i / 2 * 2 - 1;
                if (const Tile tile{at.x + i % 2 - 1, at.y + i / 2 - 1}; wet_.value_or(tile, 0) != 0) {
                    const std::uint32_t counted = flows(tile) ? 1 : 0;
                    ELEVATION_TRY(offer({at.x + dx, at.y}, visit.distance + counted * straight_cost));
                    ELEVATION_TRY(offer({at.x, at.y + dy}, visit.distance + counted * straight_cost));
                    ELEVATION_TRY(offer({at.x + dx, at.y + dy}, visit.distance + counted * diagonal_cost));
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
    Courses options_;
    Grid<std::uint8_t> marks_;
    CornerGrid<std::uint32_t> distance_; ///< From the outlet, in fifths of a tile.
    Buffer<Tile> body_;
    Buffer<Tile> edge_; ///< The body's tiles on the rim.
    Buffer<std::span<const Tile>> mouths_;
    Buffer<Visit> frontier_;
    Buffer<RiverPoint> profile_;
    Buffer<RiverPoint> pools_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::water_bodies
