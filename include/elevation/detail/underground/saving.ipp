#pragma once

#include <elevation/detail/base/saved_state.hpp>
#include <elevation/detail/formats/byte_reader.hpp>
#include <elevation/detail/formats/byte_writer.hpp>
#include <elevation/detail/underground/columns.hpp>
#include <elevation/formats/chunks.hpp>
#include <elevation/underground/saving.hpp>

namespace elevation {
namespace detail::inline ELEVATION_ISA::underground {

inline constexpr std::uint32_t chunk_version = 1;
inline constexpr std::uint64_t block_head_bytes = 12;
inline constexpr std::uint64_t run_bytes = 12;

[[nodiscard]] inline Status require_same_tiles(Size tiles, const Map& map) {
    if (tiles != map.size) {
        return Error{ErrorCode::size_mismatch, "the underground is for ", tiles, " tiles, and the map has ", map.size};
    }
    return {};
}

inline void write_geology(ByteWriter& out, const UndergroundState& state) {
    out.binary(chunk_version);
    out.binary(state.tiles.width);
    out.binary(state.tiles.height);
    out.binary(state.cell_size);
    out.binary(static_cast<std::uint8_t>(state.placement));
    out.binary(static_cast<std::uint8_t>(state.columns_per_tile));
    out.binary(static_cast<std::uint8_t>(state.bedrock));
    out.binary(static_cast<std::uint8_t>(state.has_natural_ground));
    out.binary(static_cast<std::uint8_t>(state.strata_count));
    for (const StoredStratum& stratum : std::span{state.strata}.first(state.strata_count)) {
        out.binary(static_cast<std::uint8_t>(stratum.material));
        out.binary(static_cast<std::uint8_t>(stratum.has_grid));
        out.binary(stratum.thickness_mm);
    }
    out.binary(std::span<const std::int32_t>{state.grids});
}

/// Reads numbers that must lie in a range. The first that does not sticks, and all after it read as their lowest.
class ChunkReader {
public:
    explicit ChunkReader(std::span<const std::byte> bytes) : in(bytes) {}

    template <Integer Stored>
    Stored within(const char* name, std::int64_t low, std::int64_t high) {
        const auto value = in.binary<Stored>();
        if (status && in.overran()) {
            status = Error{ErrorCode::corrupt, "it ends before its ", name};
        } else if (status && (value < low || value > high)) {
            status = require_in_range(name, value, low, high);
        }
        return status ? value : static_cast<Stored>(low);
    }

    DigMaterial earth(const char* name) {
        return static_cast<DigMaterial>(within<std::uint8_t>(name, 1, static_cast<std::int64_t>(DigMaterial::fill)));
    }

    /// For checking a count before memory is taken for it.
    [[nodiscard]] Status require_rest(const char* name, std::uint64_t bytes) const {
        ELEVATION_TRY(status);
        if (bytes > in.rest().size()) {
            return Error{ErrorCode::corrupt, "its ",           name,       " need ", bytes,
                         " bytes, and ",     in.rest().size(), " are left"};
        }
        return {};
    }

    ByteReader in;
    Status status;
};

inline Status read_geology(ChunkReader& chunk, const Map& map, const Limits& limits, UndergroundState& state) {
    constexpr auto thickest = static_cast<std::int64_t>(max_thickness * 1000);
    if (const auto version = chunk.within<std::uint32_t>("version", 1, UINT32_MAX); version != chunk_version) {
        return Error{ErrorCode::unsupported, "the saved underground has version ", version, ", and this build reads ",
                     chunk_version};
    }
    state.tiles.width = chunk.within<std::int32_t>("width", 1, max_side);
    state.tiles.height = chunk.within<std::int32_t>("height", 1, max_side);
    state.cell_size = chunk.in.binary<double>();
    state.placement = static_cast<Placement>(chunk.within<std::uint8_t>("placement", 0, 1));
    state.samples = state.placement == Placement::corners ? state.tiles.corners() : state.tiles;
    state.columns_per_tile = chunk.within<std::uint8_t>("columns per tile", 1, max_columns_per_tile);
    state.bedrock = chunk.earth("bedrock");
    state.has_natural_ground = chunk.within<std::uint8_t>("flag for the natural ground", 0, 1) != 0;
    state.strata_count = chunk.within<std::uint8_t>("count of strata", 0, max_strata);
    const std::uint64_t natural = state.has_natural_ground ? state.samples.area() : 0;
    std::uint64_t values = natural;
    for (StoredStratum& stratum : std::span{state.strata}.first(state.strata_count)) {
        stratum.material = chunk.earth("stratum's material");
        stratum.has_grid = chunk.within<std::uint8_t>("flag for a stratum's grid", 0, 1) != 0;
        stratum.thickness_mm = chunk.within<std::int32_t>("stratum's thickness", 0, thickest);
        values += stratum.has_grid ? state.samples.area() : 0;
    }
    ELEVATION_TRY(chunk.require_rest("grids", values * sizeof(std::int32_t)));
    ELEVATION_TRY(survey::require_cell_size(state.cell_size));
    ELEVATION_TRY(require_same_tiles(state.tiles, map));
    ELEVATION_TRY(admit_bytes(limits, values * sizeof(std::int32_t)));
    ELEVATION_TRY(state.grids.resize(static_cast<std::size_t>(values)));
    for (std::size_t i = 0; i < state.grids.size(); ++i) {
        state.grids[i] = i < natural ? chunk.in.binary<std::int32_t>()
                                     : chunk.within<std::int32_t>("stratum's thickness", 0, thickest);
        if (state.grids[i] != no_height && state.grids[i] != held_in_range(state.grids[i])) {
            return require_in_range("natural ground", state.grids[i], -max_borehole_height_mm, max_borehole_height_mm);
        }
    }
    return chunk.status;
}

/// Whether a block is such as digging leaves.
[[nodiscard]] inline Status require_block(const UndergroundState& state, BlockKey key,
                                          std::span<const StoredRun> runs) {
    const bool holds_samples = key >= of_samples;
    std::size_t stacked = 0;
    for (std::size_t i = 0; i < runs.size(); ++i) {
        const Tile cell = cell_of(key, runs[i].place());
        const auto fault = [&](const char* words) {
            return Error{ErrorCode::corrupt, holds_samples ? "sample " : "column ", cell, " ", words};
        };
        const BoreholeInterval interval = unpacked(runs[i]);
        const bool is_next_place = i == 0 || runs[i - 1].place() < runs[i].place();
        stacked = is_next_place ? 1 : stacked + 1;
        if (!(holds_samples ? Rect::of(state.samples) : all_columns(state)).contains(cell)) {
            return fault("is off the map");
        }
        if (!is_next_place && (runs[i - 1].place() != runs[i].place() || runs[i - 1].top_mm > interval.bottom_mm)) {
            return fault("is out of order");
        }
        if (stacked > (holds_samples ? 1 : max_column_changes)) {
            return fault("has too many intervals");
        }
        if (holds_samples ? interval != BoreholeInterval{interval.bottom_mm} : interval.bottom_mm >= interval.top_mm) {
            return fault("has an interval that is not well formed");
        }
        if (!is_conduit(interval.material) && (interval.material > DigMaterial::fill || interval.id != 0)) {
            return fault("has an unknown material");
        }
    }
    return {};
}

inline Status read_blocks(ChunkReader& chunk, const Limits& limits, UndergroundState& state) {
    const auto blocks = chunk.within<std::uint32_t>("count of blocks", 0, RunStore::max_runs);
    auto runs_left = chunk.within<std::uint32_t>("count of intervals", blocks, RunStore::max_runs);
    ELEVATION_TRY(chunk.require_rest("blocks", blocks * block_head_bytes + runs_left * run_bytes));
    // The table has up to three entries a block, and the pool a quarter to spare.
    ELEVATION_TRY(admit_bytes(limits, std::uint64_t{state.grids.size()} * sizeof(std::int32_t) +
                                          std::uint64_t{blocks} * 3 * sizeof(RunStore::Entry) +
                                          runs_left * run_bytes * 5 / 4));
    ELEVATION_TRY(state.blocks.reserve(blocks, runs_left));
    Buffer<StoredRun> runs{state.grids.allocator()};
    std::int64_t next_key = 0;
    for (std::uint32_t i = 0; i < blocks; ++i) {
        const auto key = chunk.within<std::int64_t>("block's key", next_key, 2 * of_samples - 1);
        const auto count = chunk.within<std::uint32_t>(
            "block's count of intervals", 1, smaller<std::int64_t>(runs_left, block_places * max_column_changes));
        ELEVATION_TRY(runs.resize(count));
        for (StoredRun& run : runs) {
            run.bottom_mm =
                chunk.within<std::int32_t>("interval's bottom", -max_borehole_height_mm, max_borehole_height_mm);
            run.top_mm = chunk.within<std::int32_t>("interval's top", -max_borehole_height_mm, max_borehole_height_mm);
            run.label = chunk.in.binary<std::uint32_t>();
        }
        ELEVATION_TRY(chunk.status);
        ELEVATION_TRY(require_block(state, static_cast<BlockKey>(key), runs));
        state.blocks.put(static_cast<BlockKey>(key), runs);
        next_key = key + 1;
        runs_left -= count;
    }
    if (!chunk.in.rest().empty()) {
        return Error{ErrorCode::corrupt, "it has ", chunk.in.rest().size(), " bytes after its last block"};
    }
    return {};
}

} // namespace detail::inline ELEVATION_ISA::underground

ELEVATION_API Status store_underground(Map& map, const Underground& underground) {
    using namespace detail::underground;
    const detail::UndergroundState& state = underground.internal();
    ELEVATION_TRY(detail::require_made("Underground", state.samples));
    ELEVATION_TRY(require_same_tiles(state.tiles, map));
    Buffer<detail::BlockKey> keys{state.grids.allocator()};
    std::uint32_t runs = 0;
    for (const detail::RunStore::Entry& entry : state.blocks.entries()) {
        ELEVATION_TRY(entry.count != 0 ? keys.push_back(entry.key) : Status{});
        runs += entry.count;
    }
    std::sort(keys.begin(), keys.end());

    detail::ByteWriter out{state.grids.allocator()};
    write_geology(out, state);
    out.binary(static_cast<std::uint32_t>(keys.size()));
    out.binary(runs);
    out.reserve(out.size() + keys.size() * block_head_bytes + runs * run_bytes);
    for (const detail::BlockKey key : keys) {
        const std::span<const detail::StoredRun> block = state.blocks.runs(key);
        out.binary(key);
        out.binary(static_cast<std::uint32_t>(block.size()));
        for (const detail::StoredRun& run : block) {
            out.binary(run.bottom_mm);
            out.binary(run.top_mm);
            out.binary(run.label);
        }
    }
    const Result<Buffer<std::byte>> bytes = out.finish();
    ELEVATION_TRY(bytes);
    return set_chunk(map, underground_tag, *bytes);
}

ELEVATION_API Result<Underground> load_underground(const Map& map, const Limits& limits, Allocator allocator) {
    using namespace detail::underground;
    const Result<std::span<const std::byte>> bytes = find_chunk(map, underground_tag);
    ELEVATION_TRY(bytes);
    ChunkReader chunk{*bytes};
    Underground loaded;
    detail::UndergroundState& state = loaded.internal();
    state.grids = Buffer<std::int32_t>{allocator};
    state.blocks = detail::RunStore{allocator};
    Status status = read_geology(chunk, map, limits, state);
    status = status ? read_blocks(chunk, limits, state) : status;
    if (!status) {
        return detail::as_damage(status.error(), "underground");
    }
    return loaded;
}

} // namespace elevation
