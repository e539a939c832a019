#pragma once

#include <elevation/core/detail/simd.hpp>
#include <elevation/core/grid.hpp>
#include <elevation/tiers/detail/line_pair.hpp>
#include <elevation/tiers/detail/walk_blocks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The costs that a search has found, block by block. `BlockQueue` initialises the states.
template <class Distance>
class BlockStore {
public:
    /// `memory` holds `walk_blocks_bytes`.
    BlockStore(Size tiles, std::byte* memory)
        : layout_(tiles), blocks_(reinterpret_cast<Block<Distance>*>(memory)),
          borders_(reinterpret_cast<Borders<Distance>*>(blocks_ + layout_.count())),
          states_(reinterpret_cast<BlockState*>(borders_ + layout_.count())) {
        std::memset(borders_, 0xFF, static_cast<std::size_t>(layout_.count()) * sizeof(Borders<Distance>));
        start(0, BlockKind::untouched);
    }

    [[nodiscard]] ELEVATION_INLINE BlockLayout layout() const { return layout_; }
    [[nodiscard]] ELEVATION_INLINE Block<Distance>& block(std::int32_t index) const { return blocks_[index]; }
    [[nodiscard]] ELEVATION_INLINE BlockState& state(std::int32_t index) const { return states_[index]; }

    /// The first block of the rim stands in for all that are untouched.
    [[nodiscard]] ELEVATION_INLINE const Distance* costs_of(std::int32_t block) const {
        return blocks_[states_[block].kind == BlockKind::untouched ? 0 : block].costs;
    }

    [[nodiscard]] ELEVATION_INLINE std::int32_t cell_of(Tile tile) const {
        const BlockState& first = states_[layout_.holding(tile)];
        return (tile.y - first.y) * block_side + tile.x - first.x;
    }

    /// From a block to the one beyond its last row or column.
    [[nodiscard]] ELEVATION_INLINE std::int32_t apart(Lines form) const { return form == rows ? layout_.stride() : 1; }

    [[nodiscard]] ELEVATION_INLINE Distance* border(std::int32_t block, Lines form, bool last) const {
        return borders_[last ? block + apart(form) : block].lines[form];
    }

    /// Gives a block costs of its own, all unreached.
    void start(std::int32_t block, BlockKind kind) {
        states_[block].kind = kind;
        for (std::int32_t cell = 0; cell < block_area; cell += lanes<Distance>) {
            store(blocks_[block].costs + cell, Batch<Distance>{static_cast<Distance>(~Distance{0})});
        }
    }

    /// Goes a few rows at a time: enough to share the work of finding a block, and few enough to stay in the cache.
    void write_out(Grid<Distance> out) const {
        constexpr std::int32_t group = 5;
        const std::int32_t last = layout_.across - 1;
        const auto last_bytes = static_cast<std::size_t>(out.width() - last * block_pitch) * sizeof(Distance);
        for (std::int32_t y = 0; y < out.height();) {
            const std::int32_t first = layout_.holding({0, y});
            const std::int32_t cell = cell_of({0, y});
            const std::int32_t count = y + group <= out.height() ? group : 1;
            for (std::int32_t column = 0; column < last; ++column) {
                const Distance* const from = costs_of(first + column) + cell;
                Distance* const to = out.row(y) + column * block_pitch;
                for (std::int32_t i = 0; i < group && i < count; ++i) {
                    copy_line(from + i * block_side, to + i * out.stride());
                }
            }
            for (std::int32_t i = 0; i < count; ++i, ++y) {
                std::memcpy(out.row(y) + last * block_pitch, costs_of(first + last) + cell + i * block_side,
                            last_bytes);
            }
        }
    }

private:
    static ELEVATION_INLINE void copy_line(const Distance* from, Distance* to) {
        for (std::size_t at = 0; at < block_side * sizeof(Distance); at += sizeof(Pair)) {
            store_pair(reinterpret_cast<std::uint8_t*>(to) + at,
                       load_pair(reinterpret_cast<const std::uint8_t*>(from) + at));
        }
    }

    BlockLayout layout_;
    Block<Distance>* blocks_;
    Borders<Distance>* borders_;
    BlockState* states_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
