#pragma once

// Which columns a pit or a passage takes. Points are whole 256ths of a column, below 2²⁹, so products fit 64 bits.

#include <elevation/detail/base/whole_maths.hpp>
#include <elevation/detail/edit/earthwork_shapes.hpp>
#include <elevation/detail/underground/excavation.hpp>

namespace elevation::detail::inline ELEVATION_ISA::underground {

inline constexpr std::int64_t column_256ths = 256;
inline constexpr std::int32_t max_passage_columns = 4096;

struct FinePoint {
    std::int64_t x = 0;
    std::int64_t y = 0;

    [[nodiscard]] static FinePoint of(const UndergroundState& state, Point2 point) {
        const auto scale = static_cast<double>(state.columns_per_tile * column_256ths);
        return {std::llround(point.x * scale), std::llround(point.y * scale)};
    }

    [[nodiscard]] static FinePoint middle_of(Tile column) {
        return {column.x * column_256ths + column_256ths / 2, column.y * column_256ths + column_256ths / 2};
    }

    [[nodiscard]] FinePoint operator-(FinePoint from) const { return {x - from.x, y - from.y}; }
    [[nodiscard]] std::int64_t dot(FinePoint other) const { return x * other.x + y * other.y; }
    [[nodiscard]] std::int64_t cross(FinePoint other) const { return x * other.y - y * other.x; }
};

/// Those within `reach` of the box that two points span.
[[nodiscard]] inline Rect columns_around(const UndergroundState& state, FinePoint a, FinePoint b, std::int64_t reach) {
    const auto column = [](std::int64_t fine) { return static_cast<std::int32_t>(fine / column_256ths); };
    return Rect{column(smaller(a.x, b.x) - reach), column(smaller(a.y, b.y) - reach),
                column(larger(a.x, b.x) + reach) + 1, column(larger(a.y, b.y) + reach) + 1}
        .clipped(all_columns(state));
}

[[nodiscard]] inline std::int64_t count_of(Rect columns) {
    return std::int64_t{columns.size().width} * columns.size().height;
}

[[nodiscard]] inline Status admit_columns(std::int64_t count) {
    if (count > max_dig_columns) {
        return Error{ErrorCode::too_large, "it reaches ", count, " columns, over the limit of ", max_dig_columns};
    }
    return {};
}

[[nodiscard]] inline Status require_conduit(const char* name, Conduit conduit) {
    if (!is_conduit(conduit.kind)) {
        return Error{ErrorCode::invalid_argument, name, " names ", name_of(conduit.kind), ", which is not a conduit"};
    }
    if (conduit.id > max_conduit_id) {
        return Error{ErrorCode::invalid_argument, name, " has the id ", conduit.id, ", over ", max_conduit_id};
    }
    return {};
}

template <class T>
void sort_without_repeats(Buffer<T>& values) {
    std::sort(values.begin(), values.end());
    values.truncate(static_cast<std::size_t>(std::unique(values.begin(), values.end()) - values.begin()));
}

struct Edge {
    FinePoint low; ///< Its southern end.
    FinePoint high;

    /// Whether it passes east of the point.
    [[nodiscard]] bool passes(FinePoint point) const {
        return low.y <= point.y && point.y < high.y && (high - low).cross(point - low) > 0;
    }
};

inline Status dig_pit(Excavation& site, const DigPit& pit) {
    const UndergroundState& state = site.state();
    Buffer<Point2> corners{site.allocator()};
    ELEVATION_TRY(survey::take_polygon(pit.outline, state.tiles, corners));
    ELEVATION_TRY(require_between("floor", pit.floor, -max_height, max_height));
    Buffer<Edge> edges{site.allocator()};
    Rect bounds{};
    FinePoint sum{};
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const FinePoint from = FinePoint::of(state, corners[i]);
        const FinePoint to = FinePoint::of(state, corners[(i + 1) % corners.size()]);
        ELEVATION_TRY(edges.push_back(from.y < to.y ? Edge{from, to} : Edge{to, from}));
        bounds = bounds.joined(columns_around(state, from, to, 1));
        sum = {sum.x + from.x, sum.y + from.y};
    }
    ELEVATION_TRY(admit_columns(count_of(bounds)));

    const auto sink = [&site, &pit, floor = millimetres(pit.floor)] {
        if (site.open()) {
            site.excavate(floor, site.ground_mm());
            site.place(floor, pit.backfilled ? site.ground_mm() : floor);
        }
    };
    for (std::int32_t y = bounds.y0 / block_side * block_side; y < bounds.y1; y += block_side) {
        Edge* const end = std::partition(edges.begin(), edges.end(), [y](const Edge& edge) {
            return edge.high.y > y * column_256ths && edge.low.y < (y + block_side) * column_256ths;
        });
        for (std::int32_t x = bounds.x0 / block_side * block_side; x < bounds.x1; x += block_side) {
            ELEVATION_TRY(site.work_on(column_key({x, y}), [&](Tile column) {
                const FinePoint middle = FinePoint::middle_of(column);
                if (std::count_if(edges.begin(), end, [&](const Edge& edge) { return edge.passes(middle); }) % 2 != 0) {
                    sink();
                }
            }));
        }
    }
    if (!site.has_worked()) {
        const auto count = static_cast<std::int64_t>(corners.size());
        const FinePoint centre{sum.x / count, sum.y / count};
        const Rect around = columns_around(state, centre, centre, 1);
        const Tile only{around.x1 - 1, around.y1 - 1};
        ELEVATION_TRY(site.work_on(column_key(only), [&](Tile column) {
            if (column == only) {
                sink();
            }
        }));
    }
    return site.end_job();
}

/// A straight part of a passage, as a digital line (Reveillès, 1991): the same number of columns lie across it at each
/// step along, wherever it falls between them. The thinnest has no diagonal steps, so two that cross share a column.
struct Leg {
    /// Where a column lies by a leg.
    struct Hit {
        std::int64_t along = 0;
        std::int64_t aside = 0;
        std::int32_t floor_mm = 0;
        std::int32_t roof_mm = 0;
    };

    Leg() = default;

    Leg(FinePoint start, FinePoint end, std::int32_t start_mm, std::int32_t end_mm, std::int64_t width,
        std::int32_t height)
        : from(start), step(end - start), length(whole_root(step.dot(step))), from_mm(start_mm),
          rise_mm(end_mm - start_mm) {
        const std::int64_t major = larger(magnitude(step.x), magnitude(step.y)) * column_256ths;
        const std::int64_t across = (width * length + major / 2) / major;
        band = across >= 2 ? across * major : (magnitude(step.x) + magnitude(step.y)) * column_256ths;
        overrun = across >= 2 ? 0 : band / 2;
        // However steep it is, each column touches the next.
        height_mm = larger<std::int64_t>(height, magnitude(rise_mm) * column_256ths / larger(length, column_256ths));
    }

    [[nodiscard]] std::int64_t half_width() const { return band / (2 * length); }

    /// The wedge outside a bend belongs to the leg that starts there.
    [[nodiscard]] std::optional<Hit> hit(FinePoint point, const Leg* previous) const {
        const FinePoint offset = point - from;
        const std::int64_t ahead = step.dot(offset);
        // Of two columns on its very edges it takes the one to the north or east, as a point between them does.
        const std::int64_t side =
            2 * step.cross(offset) + (step.y > step.x || (step.y == step.x && step.x > 0) ? 1 : -1);
        const bool is_beside = ahead >= -overrun && ahead < step.dot(step) + overrun && magnitude(side) < band;
        const bool is_in_bend = previous != nullptr && ahead < 0 && previous->step.dot(offset) >= 0 &&
                                offset.dot(offset) <= half_width() * half_width();
        if (!is_beside && !is_in_bend) {
            return {};
        }
        const std::int64_t along = clamped<std::int64_t>(ahead / length, 0, length);
        const std::int64_t floor = from_mm + rise_mm * along / length;
        return Hit{along, magnitude(side) / (2 * length) + magnitude(ahead / length - along), held_in_range(floor),
                   held_in_range(floor + height_mm)};
    }

    FinePoint from{};
    FinePoint step{};
    std::int64_t length = 0;
    std::int64_t from_mm = 0;
    std::int64_t rise_mm = 0;
    std::int64_t height_mm = 0;
    std::int64_t band = 0;    ///< Its width, times its length.
    std::int64_t overrun = 0; ///< Likewise, how far a thin leg reaches past its ends, to hold the columns of those.
};

inline Status take_legs(const UndergroundState& state, const DigPassage& passage, Buffer<Leg>& legs) {
    const double column_size = state.cell_size / state.columns_per_tile;
    ELEVATION_TRY(require_positive("width", passage.width));
    ELEVATION_TRY(require_between("width", passage.width, 0, max_passage_columns * column_size));
    ELEVATION_TRY(require_between("height", passage.height, 0.001, max_thickness));
    ELEVATION_TRY(require_in_range("method", static_cast<std::int64_t>(passage.method), 0, 1));
    ELEVATION_TRY(passage.holds == Conduit{} ? Status{} : require_conduit("holds", passage.holds));
    if (passage.path.size() > max_stations) {
        return Error{ErrorCode::too_large, "path has ", passage.path.size(), " points, over the limit of ",
                     max_stations};
    }
    // Divided as whole micrometres, which no set of flags rounds otherwise.
    const std::int64_t width = std::llround(passage.width * 1e6) * state.columns_per_tile * column_256ths /
                               std::llround(state.cell_size * 1e6);
    const std::int32_t height_mm = millimetres(passage.height);
    FinePoint from{};
    std::int32_t from_mm = 0;
    for (std::size_t i = 0; i < passage.path.size(); ++i) {
        const Point3 point = passage.path[i];
        ELEVATION_TRY(survey::require_on_map("path", i, flattened(point), state.tiles));
        if (const Status sound = require_between("z", point.z, -max_height, max_height); !sound) {
            return sound.error().within("point ", i, " of path");
        }
        const FinePoint to = FinePoint::of(state, flattened(point));
        const std::int32_t to_mm = millimetres(point.z);
        if (i != 0 && (to.x != from.x || to.y != from.y)) {
            ELEVATION_TRY(legs.push_back({from, to, from_mm, to_mm, width, height_mm}));
        } else if (i != 0 && magnitude(to_mm - from_mm) > height_mm) {
            return Error{ErrorCode::invalid_argument, "point ", i,
                         " of path lies straight above or below the last: dig a shaft as a pit"};
        }
        from = to;
        from_mm = to_mm;
    }
    if (legs.empty()) {
        return Error{ErrorCode::invalid_argument, "path has fewer than 2 different points"};
    }
    return {};
}

/// Calls `visit(leg, columns)` with small boxes that together hold each leg, until it returns false.
template <class Visit>
void for_each_box(const UndergroundState& state, std::span<const Leg> legs, Visit visit) {
    for (std::size_t i = 0; i < legs.size(); ++i) {
        const Leg& leg = legs[i];
        const std::int64_t reach = leg.half_width() + column_256ths;
        const std::int64_t count = divide_up(leg.length, larger(2 * reach, block_side * column_256ths));
        const auto point = [&](std::int64_t part) {
            return FinePoint{leg.from.x + leg.step.x * part / count, leg.from.y + leg.step.y * part / count};
        };
        for (std::int64_t part = 0; part < count; ++part) {
            if (!visit(i, columns_around(state, point(part), point(part + 1), reach))) {
                return;
            }
        }
    }
}

inline void lay(Excavation& site, const DigPassage& passage, const Leg::Hit& hit) {
    if (!site.open()) {
        return;
    }
    const std::int32_t ground = site.ground_mm();
    const std::int32_t floor = held_in_range(hit.floor_mm + (passage.follows_ground ? ground : 0));
    const std::int32_t roof = held_in_range(hit.roof_mm + (passage.follows_ground ? ground : 0));
    const bool is_bored = passage.method == DigMethod::bored;
    if (passage.holds.kind == DigMaterial::air) {
        return site.excavate(floor, is_bored ? smaller(roof, ground) : ground);
    }
    const std::int32_t top = is_bored ? roof : larger(roof, ground);
    site.excavate(floor, top, passage.holds);
    site.place(floor, roof, passage.holds);
    site.place(roof, top);
}

/// A leg that may reach into a block: the block's key, and then 20 bits of the leg's index.
using LegInBlock = std::uint64_t;
inline constexpr std::uint32_t leg_bits = 20;

/// Where legs meet, the nearest gives the heights. A path that comes back at another height is dug at both.
inline void lay_column(Excavation& site, const DigPassage& passage, std::span<const Leg> legs,
                       std::span<const LegInBlock> nearby, Tile column) {
    std::optional<Leg::Hit> best;
    std::size_t last = 0;
    for (const LegInBlock entry : nearby) {
        const std::size_t index = static_cast<std::uint32_t>(entry) & ((1U << leg_bits) - 1);
        const Leg& leg = legs[index];
        const std::optional<Leg::Hit> hit = leg.hit(FinePoint::middle_of(column), index != 0 ? &leg - 1 : nullptr);
        if (!hit) {
            continue;
        }
        const bool is_at_bend = index == last + 1 && hit->along <= 2 * leg.half_width();
        if (best && !is_at_bend && (hit->floor_mm > best->roof_mm || hit->roof_mm < best->floor_mm)) {
            lay(site, passage, *best);
            best.reset();
        }
        best = best && best->aside <= hit->aside ? best : hit;
        last = index;
    }
    if (best) {
        lay(site, passage, *best);
    }
}

inline Status dig_passage(Excavation& site, const DigPassage& passage) {
    Buffer<Leg> legs{site.allocator()};
    ELEVATION_TRY(take_legs(site.state(), passage, legs));
    std::int64_t reached = 0;
    for_each_box(site.state(), legs, [&](std::size_t, Rect columns) {
        reached += count_of(columns);
        return reached <= max_dig_columns;
    });
    ELEVATION_TRY(admit_columns(reached));

    Buffer<LegInBlock> found{site.allocator()};
    Status status;
    for_each_box(site.state(), legs, [&](std::size_t leg, Rect columns) {
        for_each_block(columns,
                       [&](BlockKey key) { status = status ? found.push_back(key << leg_bits | leg) : status; });
        return status.ok();
    });
    ELEVATION_TRY(status);
    sort_without_repeats(found);
    for (LegInBlock* first = found.begin(); first != found.end();) {
        const BlockKey key = *first >> leg_bits;
        const std::span<const LegInBlock> nearby{first, std::lower_bound(first, found.end(), (key + 1) << leg_bits)};
        ELEVATION_TRY(site.work_on(key, [&](Tile column) { lay_column(site, passage, legs, nearby, column); }));
        first += nearby.size();
    }
    return site.end_job(passage.method);
}

} // namespace elevation::detail::inline ELEVATION_ISA::underground
