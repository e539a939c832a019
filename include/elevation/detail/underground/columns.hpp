#pragma once

// A column is not stored, but worked out: its ground, water and strata lie on the triangles between the samples around
// it, and the few stored runs are laid over those. A graded sample remembers its natural ground, which the strata hang
// from, so a cutting or an embankment of any size costs one number a sample. Only a cutting that is filled again needs
// runs.

#include <elevation/detail/survey/points.hpp>
#include <elevation/detail/underground/intervals.hpp>
#include <elevation/detail/underground/state.hpp>

namespace elevation::detail::inline ELEVATION_ISA::underground {

inline constexpr std::int32_t block_side = 8;
inline constexpr std::uint32_t block_places = block_side * block_side;
inline constexpr BlockKey of_samples = BlockKey{1} << 40U;

[[nodiscard]] inline BlockKey column_key(Tile column) {
    return static_cast<BlockKey>(column.y / block_side) << 20U | static_cast<BlockKey>(column.x / block_side);
}

[[nodiscard]] inline BlockKey sample_key(Tile sample) { return of_samples | column_key(sample); }

[[nodiscard]] inline std::uint32_t place_of(Tile cell) {
    return static_cast<std::uint32_t>(cell.y % block_side * block_side + cell.x % block_side);
}

/// The column or sample at a place in a block.
[[nodiscard]] inline Tile cell_of(BlockKey key, std::uint32_t place) {
    constexpr BlockKey mask = 0xFFFFF;
    return {static_cast<std::int32_t>((key & mask) * block_side + place % block_side),
            static_cast<std::int32_t>((key >> 20U & mask) * block_side + place / block_side)};
}

template <class Visit>
void for_each_block(Rect columns, Visit visit) {
    for (std::int32_t y = columns.y0 / block_side * block_side; y < columns.y1; y += block_side) {
        for (std::int32_t x = columns.x0 / block_side * block_side; x < columns.x1; x += block_side) {
            visit(column_key({x, y}));
        }
    }
}

[[nodiscard]] inline StoredRun packed(const BoreholeInterval& interval, std::uint32_t place) {
    return {interval.bottom_mm, interval.top_mm,
            place << 26U | static_cast<std::uint32_t>(interval.material) << 22U | interval.id};
}

[[nodiscard]] inline BoreholeInterval unpacked(const StoredRun& run) {
    return {run.bottom_mm, run.top_mm, static_cast<DigMaterial>(run.label >> 22U & 15U), run.label & max_conduit_id};
}

[[nodiscard]] inline std::span<const StoredRun> runs_at(std::span<const StoredRun> block, std::uint32_t place) {
    const auto first =
        std::partition_point(block.begin(), block.end(), [place](const StoredRun& run) { return run.place() < place; });
    return {first, std::find_if(first, block.end(), [place](const StoredRun& run) { return run.place() != place; })};
}

[[nodiscard]] inline std::int32_t stored_height(const RunStore& store, Tile sample, std::int32_t fallback) {
    const std::span<const StoredRun> found = runs_at(store.runs(sample_key(sample)), place_of(sample));
    return found.empty() ? fallback : found[0].bottom_mm;
}

[[nodiscard]] inline Rect all_columns(const UndergroundState& state) {
    return {0, 0, state.tiles.width * state.columns_per_tile, state.tiles.height * state.columns_per_tile};
}

/// Of a point on the map.
[[nodiscard]] inline Tile column_under(const UndergroundState& state, Point2 point) {
    const Rect all = all_columns(state);
    return {clamped(survey::floor_of(point.x * state.columns_per_tile), 0, all.x1 - 1),
            clamped(survey::floor_of(point.y * state.columns_per_tile), 0, all.y1 - 1)};
}

[[nodiscard]] inline Point2 middle_of(const UndergroundState& state, Tile column) {
    return {(column.x + 0.5) / state.columns_per_tile, (column.y + 0.5) / state.columns_per_tile};
}

[[nodiscard]] inline Status require_fit(const UndergroundState& state, Samples<const float> heights,
                                        Samples<const float> water_table = {}) {
    ELEVATION_TRY(require_made("Underground", state.samples));
    ELEVATION_TRY(require_grid("heights", heights.cells(), state.samples));
    if (heights.placement() != state.placement) {
        return Error{ErrorCode::size_mismatch, "heights has another placement than the underground was made for"};
    }
    return allow_grid("water_table", water_table.cells(), state.samples);
}

/// The heights that make up an undug column, in millimetres.
struct Horizons {
    enum : std::uint8_t { ground, graded, water, natural, first_floor };

    std::array<std::int32_t, first_floor + max_strata> heights{};
};

/// Reads columns, and is quickest for those that lie between the same samples as the last.
class ColumnReader {
public:
    /// `graded` holds the new heights of some samples.
    ColumnReader(const UndergroundState& state, Samples<const float> heights, Samples<const float> water_table = {},
                 const RunStore* graded = nullptr)
        : state_(state), heights_(heights.cells()), water_table_(water_table.cells()), graded_(graded) {}

    /// The natural ground as the geology has it, or `no_height`.
    [[nodiscard]] std::int32_t given_natural_ground(Tile sample) const {
        return state_.has_natural_ground ? state_.grids[index_of(sample)] : no_height;
    }

    [[nodiscard]] Horizons at_sample(Tile sample) const {
        const std::int32_t ground = height_of(heights_[sample]);
        Horizons out{{ground}};
        if (ground == no_height) {
            return out;
        }
        const float depth = water_table_.value_or(sample, missing_height);
        const std::int32_t given = given_natural_ground(sample);
        std::int32_t floor = given != no_height ? given : stored_height(state_.blocks, sample, ground);
        out.heights[Horizons::graded] = graded_ != nullptr ? stored_height(*graded_, sample, ground) : ground;
        out.heights[Horizons::water] =
            is_missing(depth) ? -max_borehole_height_mm : held_in_range(ground - larger(millimetres(depth), 0));
        out.heights[Horizons::natural] = floor;
        std::size_t grid = state_.has_natural_ground ? 1 : 0;
        for (std::size_t i = 0; i < state_.strata_count; ++i) {
            const StoredStratum& stratum = state_.strata[i];
            floor -= stratum.has_grid ? state_.grids[grid++ * state_.samples.area() + index_of(sample)]
                                      : stratum.thickness_mm;
            out.heights[Horizons::first_floor + i] = held_in_range(floor);
        }
        return out;
    }

    /// None off the map, and beside a missing height.
    [[nodiscard]] std::optional<Horizons> at_column(Tile column) {
        if (!all_columns(state_).contains(column)) {
            return {};
        }
        const std::int32_t whole = 2 * state_.columns_per_tile;
        const Tile halves = halves_from_first_sample(column);
        if (const Tile cell{halves.x / whole, halves.y / whole}; cell != cell_) {
            enter(cell);
        }
        if (!has_ground_) {
            return {};
        }
        // The cell is split from south-west to north-east.
        const std::int64_t most = larger(halves.x % whole, halves.y % whole);
        const std::int64_t least = smaller(halves.x % whole, halves.y % whole);
        const Horizons& side = corners_[halves.x % whole >= halves.y % whole ? 1 : 2];
        Horizons out;
        for (std::size_t i = 0; i < Horizons::first_floor + state_.strata_count; ++i) {
            const std::int64_t sum = (whole - most) * corners_[0].heights[i] + (most - least) * side.heights[i] +
                                     least * corners_[3].heights[i];
            const std::int64_t lifted =
                sum + std::int64_t{max_borehole_height_mm} * whole + whole / 2; // Division rounds down.
            out.heights[i] = static_cast<std::int32_t>(lifted / whole - max_borehole_height_mm);
        }
        return out;
    }

    /// The samples that the ground of these columns, which are on the map, is made from.
    [[nodiscard]] Rect samples_under(Rect columns) const {
        const std::int32_t whole = 2 * state_.columns_per_tile;
        const Tile low = halves_from_first_sample({columns.x0, columns.y0});
        const Tile high = halves_from_first_sample({columns.x1 - 1, columns.y1 - 1});
        return Rect{low.x / whole, low.y / whole, high.x / whole + 2, high.y / whole + 2}.clipped(
            Rect::of(state_.samples));
    }

    /// The log under a ground at `ground_mm`. Fill is never left hanging where other edits have lowered that.
    void build(const Horizons& horizons, std::int32_t ground_mm, std::span<const StoredRun> runs, Borehole& out) const {
        out.count = 0;
        out.ground_mm = ground_mm;
        out.groundwater_mm = horizons.heights[Horizons::water];
        for (std::size_t i = state_.strata_count + 1; i-- > 0;) {
            stack(out, smaller(horizons.heights[Horizons::natural + i], ground_mm),
                  i == state_.strata_count ? state_.bedrock : state_.strata[i].material);
        }
        stack(out, ground_mm, DigMaterial::fill);
        stack(out, max_borehole_height_mm, DigMaterial::air);
        for (const StoredRun& run : runs) {
            BoreholeInterval interval = unpacked(run);
            interval.top_mm = is_earth(interval.material) ? smaller(interval.top_mm, ground_mm) : interval.top_mm;
            if (interval.bottom_mm < interval.top_mm) {
                overwrite(out, interval);
            }
        }
    }

    [[nodiscard]] std::span<const StoredRun> runs_of(Tile column) const {
        return runs_at(state_.blocks.runs(column_key(column)), place_of(column));
    }

    void read(Tile column, Borehole& out) {
        if (const std::optional<Horizons> horizons = at_column(column)) {
            return build(*horizons, horizons->heights[Horizons::ground], runs_of(column), out);
        }
        out.count = 0;
        out.ground_mm = 0;
        out.groundwater_mm = -max_borehole_height_mm;
    }

private:
    [[nodiscard]] std::size_t index_of(Tile sample) const {
        return static_cast<std::size_t>(sample.y) * static_cast<std::size_t>(state_.samples.width) +
               static_cast<std::size_t>(sample.x);
    }

    /// In half columns. Beyond the outermost tile centres the ground is level.
    [[nodiscard]] Tile halves_from_first_sample(Tile column) const {
        const std::int32_t inset = state_.placement == Placement::corners ? 0 : state_.columns_per_tile;
        return {larger(2 * column.x + 1 - inset, 0), larger(2 * column.y + 1 - inset, 0)};
    }

    void enter(Tile cell) {
        cell_ = cell;
        has_ground_ = true;
        for (std::int32_t i = 0; i < 4; ++i) {
            Horizons& corner = corners_[static_cast<std::size_t>(i)];
            corner = at_sample({smaller(cell.x + i % 2, state_.samples.width - 1),
                                smaller(cell.y + i / 2, state_.samples.height - 1)});
            has_ground_ &= corner.heights[Horizons::ground] != no_height;
        }
    }

    const UndergroundState& state_;
    Grid<const float> heights_;
    Grid<const float> water_table_;
    const RunStore* graded_;
    Tile cell_{-1, -1};
    bool has_ground_ = false;
    std::array<Horizons, 4> corners_{}; ///< South-west, south-east, north-west, north-east.
};

} // namespace elevation::detail::inline ELEVATION_ISA::underground
