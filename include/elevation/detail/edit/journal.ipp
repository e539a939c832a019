#pragma once

#include <elevation/core/missing.hpp>
#include <elevation/core/validate.hpp>
#include <elevation/detail/base/bits.hpp>
#include <elevation/detail/base/random.hpp>
#include <elevation/detail/base/std_impl.hpp>
#include <elevation/detail/edit/journal.hpp>

namespace elevation::detail {
inline namespace ELEVATION_ISA {
namespace journal {

template <class Visit>
void for_each_block(Rect cells, Visit visit) {
    for (std::int32_t y = cells.y0 & ~7; !cells.empty() && y < cells.y1; y += 8) {
        for (std::int32_t x = cells.x0 & ~7; x < cells.x1; x += 8) {
            visit(Tile{x, y});
        }
    }
}

/// The bits of a block's cells that lie in `cells`.
inline std::uint64_t bits_within(Tile south_west, Rect cells) {
    const Rect part = Rect::at(south_west, {8, 8}).clipped(cells);
    if (part.empty()) {
        return 0;
    }
    const std::uint64_t row = (std::uint64_t{0xFF} >> (8 - part.size().width)) << (part.x0 - south_west.x);
    const std::uint64_t rows = std::uint64_t{0x0101010101010101} >> (8 * (8 - part.size().height));
    return (row * rows) << (8 * (part.y0 - south_west.y));
}

template <std::size_t Width>
void read_cells(const LayerView& layer, Tile south_west, std::uint64_t bits, std::byte* values) {
    for (std::int32_t y = 0; bits != 0; ++y, bits >>= 8U, values += 8 * Width) {
        if ((bits & 0xFFU) == 0xFFU) {
            std::memcpy(values, layer.at(south_west.x, south_west.y + y), 8 * Width);
            continue;
        }
        for (std::uint64_t row = bits & 0xFFU; row != 0; row &= row - 1) {
            const std::int32_t x = std::countr_zero(row);
            std::memcpy(values + static_cast<std::size_t>(x) * Width, layer.at(south_west.x + x, south_west.y + y),
                        Width);
        }
    }
}

/// Writes the pair of values of each of 64 cells that differs, and returns their bits.
template <std::size_t Width>
std::uint64_t pack_changes(const std::byte* before, const std::byte* after, std::byte* pairs) {
    std::uint64_t changed = 0;
    for (std::size_t bit = 0; bit < 64; ++bit, before += Width, after += Width) {
        if (std::memcmp(before, after, Width) != 0) {
            std::memcpy(pairs, before, Width);
            std::memcpy(pairs + Width, after, Width);
            pairs += 2 * Width;
            changed |= std::uint64_t{1} << bit;
        }
    }
    return changed;
}

/// Calls `run` with the width of a kind's cells as a constant.
template <class Run>
auto with_width(LayerKind kind, Run run) {
    switch (cell_bytes(kind)) {
    case 8: return run(std::integral_constant<std::size_t, 8>{});
    case 4: return run(std::integral_constant<std::size_t, 4>{});
    case 2: return run(std::integral_constant<std::size_t, 2>{});
    default: return run(std::integral_constant<std::size_t, 1>{});
    }
}

inline void read_cells(const LayerView& layer, Tile south_west, std::uint64_t bits, std::byte* values) {
    with_width(layer.kind, [&](auto width) { read_cells<decltype(width)::value>(layer, south_west, bits, values); });
}

inline std::size_t packed_bytes(const Journal::Change& change) {
    const auto cells = static_cast<std::size_t>(count_bits(change.changed));
    return sizeof change + round_up<std::size_t>(2 * cell_bytes(change.kind) * cells, 8);
}

/// Sets a cell between a pair of values. Integers and missing heights have nothing in between, so they switch half way.
inline void blend_cell(LayerKind kind, const std::byte* pair, double amount, std::byte* cell) {
    const std::byte* const nearer = amount < 0.5 ? pair : pair + cell_bytes(kind);
    if (kind == LayerKind::blocked) {
        // The game may have set other reasons for blocking since, such as by placing a building.
        const std::byte own = pair[0] ^ pair[1];
        *cell = (*cell & ~own) | (*nearer & own);
        return;
    }
    with_width(kind, [&](auto width) { std::memcpy(cell, nearer, width()); });
    if (kind <= LayerKind::centres && amount > 0 && amount < 1) {
        float ends[2];
        std::memcpy(ends, pair, sizeof ends);
        if (all_finite(ends[0], ends[1])) {
            const auto height = static_cast<float>(ends[0] + (double{ends[1]} - ends[0]) * amount);
            std::memcpy(cell, &height, sizeof height);
        }
    }
}

} // namespace journal
} // namespace ELEVATION_ISA

ELEVATION_API Status Journal::reserve(std::size_t budget, Allocator allocator) {
    if (budget < 4096 || budget > INT32_MAX) {
        return Error{ErrorCode::invalid_argument, "the history's budget is ", budget,
                     " bytes, and must be from 4096 to ", INT32_MAX};
    }
    const std::size_t buckets = std::bit_floor(budget / Block::bytes_for(LayerKind::heights));
    Journal fresh;
    fresh.memory_ = Buffer<std::byte>{allocator};
    fresh.buckets_ = Buffer<std::uint32_t>{allocator};
    ELEVATION_TRY(fresh.buckets_.resize(buckets));
    ELEVATION_TRY(fresh.memory_.reserve(budget - buckets * sizeof(std::uint32_t)));
    fresh.budget_ = fresh.room_ = fresh.memory_.capacity();
    *this = std::move(fresh);
    return {};
}

ELEVATION_API Status Journal::grow(std::uint64_t bytes) {
    const auto room = static_cast<std::size_t>(smaller<std::uint64_t>(bytes, UINT32_MAX));
    ELEVATION_TRY(take_memory(room));
    room_ = room;
    return {};
}

ELEVATION_API Status Journal::take_memory(std::size_t bytes) {
    if (bytes <= memory_.capacity()) {
        return {};
    }
    Buffer<std::byte> grown{memory_.allocator()};
    ELEVATION_TRY(grown.reserve(bytes));
    std::memcpy(grown.data(), memory_.data(), contents().size());
    memory_ = std::move(grown);
    return {};
}

ELEVATION_API Journal::Block* Journal::block_at(std::size_t offset) {
    static_assert(sizeof(StrokeHeader) % alignof(Block) == 0 && sizeof(Change) % alignof(Block) == 0);
    return reinterpret_cast<Block*>(memory_.data() + end_ + sizeof(StrokeHeader) + offset);
}

ELEVATION_API std::uint32_t& Journal::bucket(LayerKind kind, Tile south_west) {
    const std::uint64_t place =
        std::uint64_t{static_cast<std::uint32_t>(south_west.y)} << 32U | static_cast<std::uint32_t>(south_west.x);
    return buckets_[static_cast<std::uint32_t>(mix(place + static_cast<std::uint64_t>(kind))) & (buckets_.size() - 1)];
}

ELEVATION_API Journal::Block* Journal::find(LayerKind kind, Tile south_west) {
    for (std::uint32_t link = bucket(kind, south_west); link != 0; link = block_at(link - 1)->next) {
        if (Block& block = *block_at(link - 1); block.head.kind == kind && block.head.south_west == south_west) {
            return &block;
        }
    }
    return nullptr;
}

ELEVATION_API Journal::StrokeHeader Journal::header_at(std::size_t offset) const {
    StrokeHeader header{};
    std::memcpy(&header, memory_.data() + offset, sizeof header);
    return header;
}

ELEVATION_API Status Journal::make_room(std::uint64_t bytes) {
    ELEVATION_TRY(require_settled());
    const std::uint64_t wanted = open_bytes_ + bytes + 2 * sizeof(StrokeHeader);
    const std::uint64_t allowed = smaller<std::uint64_t>(budget_ + overdraft_, UINT32_MAX);
    if (wanted > allowed) {
        return Error{ErrorCode::too_large, "the stroke needs ", wanted, " bytes while it is open, and the history has ",
                     allowed};
    }
    if (wanted > room_) {
        ELEVATION_TRY(grow(allowed + budget_ / 8));
    } else if (end_ + wanted > room_ && allowed > room_ + budget_ / 8) {
        static_cast<void>(grow(allowed + budget_ / 8)); // A refusal only costs old strokes.
    }
    const std::size_t capacity = room_;
    const auto needed = static_cast<std::size_t>(wanted);
    if (end_ + needed <= capacity) {
        return {};
    }
    // Forgetting an eighth more than is needed keeps the move below rare.
    const std::size_t slack = cursor_ + needed <= capacity ? 0 : capacity / 8;
    std::size_t forgotten = 0;
    while (forgotten < cursor_ && cursor_ - forgotten + needed > capacity - slack) {
        forgotten += header_at(forgotten).bytes + 2 * sizeof(StrokeHeader);
        --done_;
    }
    const Block* const open = block_at(0);
    cursor_ -= forgotten;
    end_ = cursor_;
    undone_ = 0;
    std::memmove(memory_.data(), memory_.data() + forgotten, cursor_);
    std::memmove(block_at(0), open, open_bytes_);
    return {};
}

ELEVATION_API Status Journal::require_settled() const {
    if (blend_ < 1) {
        return Error{ErrorCode::busy, "the ground is part of the way through a blend: undo, or blend to 1, first"};
    }
    return {};
}

ELEVATION_API std::uint64_t Journal::room_needed(std::span<const LayerView> layers) {
    std::uint64_t bytes = 0;
    for (const LayerView& layer : layers) {
        journal::for_each_block(
            layer.cells, [&](Tile at) { bytes += find(layer.kind, at) == nullptr ? Block::bytes_for(layer.kind) : 0; });
    }
    return bytes;
}

ELEVATION_API Status Journal::note_before(std::span<const LayerView> layers) {
    ELEVATION_TRY(make_room(room_needed(layers)));
    for (const LayerView& layer : layers) {
        journal::for_each_block(layer.cells, [&](Tile at) {
            Block* block = find(layer.kind, at);
            if (block == nullptr) {
                block = ::new (block_at(open_bytes_)) Block{{at, 0, layer.kind}, bucket(layer.kind, at)};
                std::memset(block->before(), 0, Block::bytes_for(layer.kind) - sizeof(Block));
                bucket(layer.kind, at) = static_cast<std::uint32_t>(open_bytes_ + 1);
                open_bytes_ += Block::bytes_for(layer.kind);
                open_kinds_ |= bit_of(layer.kind);
            }
            const std::uint64_t unseen = journal::bits_within(at, layer.cells) & ~block->head.changed;
            journal::read_cells(layer, at, unseen, block->before());
            journal::read_cells(layer, at, unseen, block->after());
            block->head.changed |= unseen;
        });
    }
    return {};
}

ELEVATION_API void Journal::note_after(std::span<const LayerView> layers) {
    for (const LayerView& layer : layers) {
        if ((open_kinds_ & bit_of(layer.kind)) == 0) {
            continue;
        }
        const auto note = [&layer](Block* block) {
            if (block != nullptr && block->head.kind == layer.kind) {
                const Tile at = block->head.south_west;
                journal::read_cells(layer, at, journal::bits_within(at, layer.cells) & block->head.changed,
                                    block->after());
            }
        };
        // Walk whichever is shorter: a dab within a long stroke, or a stroke on a large map.
        if (layer.cells.size().area() / 64 < open_bytes_ / Block::bytes_for(layer.kind)) {
            journal::for_each_block(layer.cells, [&](Tile at) { note(find(layer.kind, at)); });
        } else {
            for (std::size_t offset = 0; offset < open_bytes_;
                 offset += Block::bytes_for(block_at(offset)->head.kind)) {
                note(block_at(offset));
            }
        }
    }
}

ELEVATION_API void Journal::close_stroke(std::int32_t rim) {
    overdraft_ = 0;
    if (!is_open()) {
        return;
    }
    StrokeHeader header{};
    std::byte* const start = memory_.data() + cursor_ + sizeof(StrokeHeader);
    for (std::size_t offset = 0; offset < open_bytes_;) {
        Block& block = *block_at(offset);
        Change change{block.head.south_west, 0, block.head.kind};
        offset += Block::bytes_for(change.kind);
        bucket(change.kind, change.south_west) = 0;
        std::byte pairs[128 * cell_bytes(LayerKind::paint)]; // Apart, since the packed form may overlap the block.
        change.changed = journal::with_width(change.kind, [&](auto width) {
            return journal::pack_changes<decltype(width)::value>(block.before(), block.after(), pairs);
        });
        if (change.changed != 0) {
            const std::size_t bytes = journal::packed_bytes(change);
            std::memcpy(start + header.bytes, &change, sizeof change);
            std::memcpy(start + header.bytes + sizeof change, pairs, bytes - sizeof change);
            header.bytes += static_cast<std::uint32_t>(bytes);
            header.tiles = header.tiles.joined(change.tiles(rim));
            header.kinds |= bit_of(change.kind);
        }
    }
    open_bytes_ = 0;
    open_kinds_ = 0;
    if (header.bytes != 0) {
        std::memcpy(start - sizeof header, &header, sizeof header);
        std::memcpy(start + header.bytes, &header, sizeof header);
        cursor_ += header.bytes + 2 * sizeof header;
        end_ = cursor_;
        ++done_;
        undone_ = 0;
    }
}

ELEVATION_API Journal::Stroke Journal::previous() const {
    if (done() == 0) {
        return {};
    }
    const StrokeHeader header = header_at(cursor_ - sizeof(StrokeHeader));
    return {{memory_.data() + cursor_ - sizeof header - header.bytes, header.bytes}, header.tiles, header.kinds};
}

ELEVATION_API Journal::Stroke Journal::next() const {
    if (undone() == 0) {
        return {};
    }
    const StrokeHeader header = header_at(cursor_);
    return {{memory_.data() + cursor_ + sizeof header, header.bytes}, header.tiles, header.kinds};
}

ELEVATION_API void Journal::step_back() {
    if (done() != 0) {
        cursor_ -= previous().changes.size() + 2 * sizeof(StrokeHeader);
        --done_;
        ++undone_;
    }
    blend_ = 1;
}

ELEVATION_API void Journal::step_forward() {
    if (undone() != 0) {
        cursor_ += next().changes.size() + 2 * sizeof(StrokeHeader);
        ++done_;
        --undone_;
    }
}

ELEVATION_API void Journal::clear() {
    close_stroke(0);
    cursor_ = end_ = done_ = undone_ = 0;
    blend_ = 1;
}

ELEVATION_API void Journal::roll_to(const Position& to, std::span<const std::byte> strokes) {
    clear(); // Empties the buckets, in the time of the open stroke.
    std::copy(strokes.begin(), strokes.end(), memory_.data());
    cursor_ = to.cursor;
    end_ = to.end;
    done_ = to.done;
    undone_ = to.undone;
    open_kinds_ = to.open_kinds;
    room_ = to.room;
    overdraft_ = to.overdraft;
    blend_ = to.blend;
    while (open_bytes_ < to.open_bytes) {
        Block& block = *block_at(open_bytes_);
        block.next =
            std::exchange(bucket(block.head.kind, block.head.south_west), static_cast<std::uint32_t>(open_bytes_ + 1));
        open_bytes_ += Block::bytes_for(block.head.kind);
    }
}

ELEVATION_API Journal::Change Journal::take_change(std::span<const std::byte>& changes) {
    Change change{};
    std::memcpy(&change, changes.data(), sizeof change);
    changes = changes.subspan(journal::packed_bytes(change));
    return change;
}

ELEVATION_API void Journal::replay(const Stroke& stroke, double amount, std::span<const LayerView> layers) {
    for (std::span<const std::byte> rest = stroke.changes; !rest.empty();) {
        const std::byte* values = rest.data() + sizeof(Change);
        const Change change = take_change(rest);
        const LayerView& layer = layers[index_of(change.kind)];
        const std::uint64_t wanted = change.changed & journal::bits_within(change.south_west, layer.cells);
        const std::size_t pair_bytes = 2 * cell_bytes(change.kind);
        for (std::uint64_t bits = change.changed; (bits & wanted) != 0; bits &= bits - 1, values += pair_bytes) {
            if (const std::int32_t bit = std::countr_zero(bits); (wanted >> bit & 1U) != 0) {
                journal::blend_cell(change.kind, values, amount,
                                    layer.at(change.south_west.x + bit % 8, change.south_west.y + bit / 8));
            }
        }
    }
}

} // namespace elevation::detail
