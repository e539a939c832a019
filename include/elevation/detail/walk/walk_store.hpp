#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/detail/simd/batch.hpp>
#include <elevation/detail/simd/line_pair.hpp>
#include <elevation/detail/walk/walk_blocks.hpp>

namespace elevation::detail::inline ELEVATION_ISA::walking {

/// The costs that a search has found, block by block. `BlockQueue` initialises the states.
template <class Distance>
class BlockStore {
public:
    /// `memory` holds `walk_blocks_bytes`.
    BlockStore(Size tiles, std::byte* memory)
        : layout_(tiles), blocks_(reinterpret_cast<Block<Distance>*>(memory)),
          rooms_(reinterpret_cast<Room*>(blocks_ + layout_.count())),
          borders_(reinterpret_cast<Borders<Distance>*>(rooms_ + layout_.count())),
          states_(reinterpret_cast<BlockState*>(borders_ + layout_.count())) {
        std::memset(borders_, 0xFF, static_cast<std::size_t>(layout_.count()) * sizeof(Borders<Distance>));
        clear_costs(0);
        clear_room(0);
    }

    [[nodiscard]] ELEVATION_INLINE BlockLayout layout() const { return layout_; }
    [[nodiscard]] ELEVATION_INLINE Block<Distance>& block(std::int32_t index) const { return blocks_[index]; }
    [[nodiscard]] ELEVATION_INLINE std::uint8_t* room(std::int32_t index) const { return rooms_[index].lanes; }
    [[nodiscard]] ELEVATION_INLINE BlockState& state(std::int32_t index) const { return states_[index]; }

    /// From a block to the one beyond its last row or column.
    [[nodiscard]] ELEVATION_INLINE std::int32_t apart(Lines form) const { return form == rows ? layout_.stride() : 1; }

    [[nodiscard]] ELEVATION_INLINE Distance* border(std::int32_t block, Lines form, bool last) const {
        return borders_[last ? block + apart(form) : block].lines[form];
    }

    [[nodiscard]] ELEVATION_INLINE Distance cost_at(Tile tile) const {
        const std::int32_t block = layout_.holding(tile);
        Distance row[block_side];
        found_in(block).write_row(tile.y - states_[block].y, row);
        return row[tile.x - states_[block].x];
    }

    ELEVATION_INLINE void clear_room(std::int32_t block) { fill_bytes<block_area>(room(block), 0); }

    ELEVATION_INLINE void clear_costs(std::int32_t block) {
        fill_bytes<block_area * sizeof(Distance)>(blocks_[block].costs, 0xFF);
    }

    /// Measures an open block's headroom from a higher `top`. Its costs are set aside first, as some may not fit.
    ELEVATION_NOINLINE void raise_top(std::int32_t block, std::uint32_t top) {
        Distance* const costs = blocks_[block].costs;
        write_block(block, costs, block_side, block_side);
        for (int i = 0; i < 8; ++i) {
            store_pair_at(room(block), i,
                          headroom(costs + i * block_side, costs + (block_pitch - i) * block_side, top));
        }
        states_[block].kind = BlockKind::reopened;
        states_[block].top = top;
    }

    void write_out(Grid<Distance> out) const {
        const std::int32_t last = layout_.up - 1;
        for (std::int32_t row = 0; row < last; ++row) {
            write_blocks(out, row, block_pitch);
        }
        write_blocks(out, last, out.height() - last * block_pitch);
    }

private:
    /// Both places where a block may hold a tile's cost. The lesser counts.
    struct Found {
        const Distance* costs;
        const std::uint8_t* room;
        std::uint32_t top;

        ELEVATION_INLINE void write_row(std::int32_t y, Distance* to) const {
            lower_costs(costs + y * block_side, to, room + folded({0, y}), top);
        }
    };

    /// The first block of the rim, which is unreached, stands in for what a block lacks.
    [[nodiscard]] ELEVATION_INLINE Found found_in(std::int32_t block) const {
        const BlockKind kind = states_[block].kind;
        const bool has_costs = kind == BlockKind::reopened || kind == BlockKind::corridors;
        const bool has_room = kind == BlockKind::open || kind == BlockKind::reopened;
        return {blocks_[has_costs ? block : 0].costs, room(has_room ? block : 0), states_[block].top};
    }

    /// The first `height` rows of a block, whole.
    ELEVATION_INLINE void write_block(std::int32_t block, Distance* to, std::ptrdiff_t stride,
                                      std::int32_t height) const {
        if (states_[block].kind == BlockKind::untouched) {
            for (std::int32_t y = 0; y < height; ++y) {
                fill_bytes<block_side * sizeof(Distance)>(to + y * stride, 0xFF);
            }
            return;
        }
        const Found found = found_in(block);
        for (std::int32_t y = 0; y < height; ++y) {
            found.write_row(y, to + y * stride);
        }
    }

    /// The first `height` rows of a row of blocks.
    ELEVATION_INLINE void write_blocks(Grid<Distance> out, std::int32_t row, std::int32_t height) const {
        Distance* const to = out.row(row * block_pitch);
        const std::int32_t last = layout_.across - 1;
        const std::int32_t last_width = out.width() - last * block_pitch;

        // The last block may overhang. It goes first, in whole lines that end with the map, and its neighbour writes
        // over what they start with.
        Distance staged[block_side + block_area];
        fill_bytes<block_side * sizeof(Distance)>(staged, 0xFF);
        write_block(layout_.index(last, row), staged + block_side, block_side, height);
        for (std::int32_t y = 0; y < height; ++y) {
            const Distance* const line = staged + (y + 1) * block_side;
            if (last == 0) {
                std::memcpy(to + y * out.stride(), line, static_cast<std::size_t>(last_width) * sizeof(Distance));
            } else {
                copy_line(line + last_width - block_side, to + y * out.stride() + out.width() - block_side);
            }
        }
        for (std::int32_t column = 0; column < last; ++column) {
            write_block(layout_.index(column, row), to + column * block_pitch, out.stride(), height);
        }
    }

    static ELEVATION_INLINE void copy_line(const Distance* from, Distance* to) {
        for (std::size_t at = 0; at < block_side * sizeof(Distance); at += sizeof(Pair)) {
            store_pair(reinterpret_cast<std::uint8_t*>(to) + at,
                       load_pair(reinterpret_cast<const std::uint8_t*>(from) + at));
        }
    }

    BlockLayout layout_;
    Block<Distance>* blocks_;
    Room* rooms_;
    Borders<Distance>* borders_;
    BlockState* states_;
};

} // namespace elevation::detail::inline ELEVATION_ISA::walking
