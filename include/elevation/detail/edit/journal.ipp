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

inline void read_cells(const LayerView& layer, Tile south_west, std::uint64_t bits, std::uint32_t* values) {
    const bool is_float = cell_bytes(layer.kind) == 4;
    if (is_float && bits == UINT64_MAX) {
        for (std::int32_t y = 0; y < 8; ++y) {
            std::memcpy(values + 8 * y, layer.at(south_west.x, south_west.y + y), 32);
        }
        return;
    }
    for (; bits != 0; bits &= bits - 1) {
        const std::int32_t bit = std::countr_zero(bits);
        const std::byte* const cell = layer.at(south_west.x + bit % 8, south_west.y + bit / 8);
        if (is_float) {
            std::memcpy(values + bit, cell, 4);
        } else {
            values[bit] = static_cast<std::uint32_t>(*cell);
        }
    }
}

/// Bytes and missing heights have nothing in between, so they switch half way.
inline std::uint32_t blended(LayerKind kind, std::uint32_t before, std::uint32_t after, double amount) {
    const auto from = detail::same_bits<float>(before);
    const auto to = detail::same_bits<float>(after);
    if (amount <= 0 || amount >= 1 || cell_bytes(kind) == 1 || !all_finite(from, to)) {
        return amount < 0.5 ? before : after;
    }
    return detail::same_bits<std::uint32_t>(static_cast<float>(from + (double{to} - from) * amount));
}

} // namespace journal
} // namespace ELEVATION_ISA

ELEVATION_API Status Journal::reserve(std::size_t budget, Allocator allocator) {
    if (budget < 4096 || budget > INT32_MAX) {
        return Error{ErrorCode::invalid_argument, "the history's budget is ", budget,
                     " bytes, and must be from 4096 to ", INT32_MAX};
    }
    const std::size_t buckets = std::bit_floor(budget / sizeof(Block));
    Journal fresh;
    fresh.memory_ = Buffer<std::byte>{allocator};
    fresh.buckets_ = Buffer<std::uint32_t>{allocator};
    ELEVATION_TRY(fresh.buckets_.resize(buckets));
    ELEVATION_TRY(fresh.memory_.reserve(budget - buckets * sizeof(std::uint32_t)));
    *this = std::move(fresh);
    return {};
}

ELEVATION_API Journal::Block* Journal::blocks() {
    static_assert(sizeof(StrokeHeader) % alignof(Block) == 0 && sizeof(Change) % alignof(Block) == 0);
    return reinterpret_cast<Block*>(memory_.data() + end_ + sizeof(StrokeHeader));
}

ELEVATION_API std::uint32_t& Journal::bucket(LayerKind kind, Tile south_west) {
    const std::uint64_t place =
        std::uint64_t{static_cast<std::uint32_t>(south_west.y)} << 32U | static_cast<std::uint32_t>(south_west.x);
    return buckets_[static_cast<std::uint32_t>(mix(place + static_cast<std::uint64_t>(kind))) & (buckets_.size() - 1)];
}

ELEVATION_API Journal::Block* Journal::find(LayerKind kind, Tile south_west) {
    for (std::uint32_t link = bucket(kind, south_west); link != 0; link = blocks()[link - 1].next) {
        if (Block& block = blocks()[link - 1]; block.head.kind == kind && block.head.south_west == south_west) {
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

ELEVATION_API Status Journal::make_room(std::size_t new_blocks) {
    ELEVATION_TRY(require_settled());
    const std::size_t capacity = memory_.capacity();
    const std::uint64_t wanted = std::uint64_t{open_blocks_ + new_blocks} * sizeof(Block) + 2 * sizeof(StrokeHeader);
    if (wanted > capacity) {
        return Error{ErrorCode::too_large, "the stroke needs ", wanted, " bytes while it is open, and the history has ",
                     capacity};
    }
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
    const Block* const open = blocks();
    cursor_ -= forgotten;
    end_ = cursor_;
    undone_ = 0;
    std::memmove(memory_.data(), memory_.data() + forgotten, cursor_);
    std::memmove(blocks(), open, open_blocks_ * sizeof(Block));
    return {};
}

ELEVATION_API Status Journal::require_settled() const {
    if (blend_ < 1) {
        return Error{ErrorCode::busy, "the ground is part of the way through a blend: undo, or blend to 1, first"};
    }
    return {};
}

ELEVATION_API std::size_t Journal::count_new_blocks(const LayerViews& layers) {
    std::size_t new_blocks = 0;
    for (const LayerView& layer : layers) {
        journal::for_each_block(layer.cells, [&](Tile at) { new_blocks += find(layer.kind, at) == nullptr ? 1U : 0U; });
    }
    return new_blocks;
}

ELEVATION_API Status Journal::note_before(const LayerViews& layers) {
    ELEVATION_TRY(make_room(count_new_blocks(layers)));
    for (const LayerView& layer : layers) {
        journal::for_each_block(layer.cells, [&](Tile at) {
            Block* block = find(layer.kind, at);
            if (block == nullptr) {
                block = ::new (blocks() + open_blocks_) Block{{at, 0, layer.kind}, bucket(layer.kind, at), {}, {}};
                bucket(layer.kind, at) = static_cast<std::uint32_t>(++open_blocks_);
                open_kinds_ |= bit_of(layer.kind);
            }
            const std::uint64_t unseen = journal::bits_within(at, layer.cells) & ~block->head.changed;
            journal::read_cells(layer, at, unseen, block->before);
            journal::read_cells(layer, at, unseen, block->after);
            block->head.changed |= unseen;
        });
    }
    return {};
}

ELEVATION_API void Journal::note_after(const LayerViews& layers) {
    for (const LayerView& layer : layers) {
        const auto note = [&layer](Block* block) {
            if (block != nullptr && block->head.kind == layer.kind) {
                const Tile at = block->head.south_west;
                journal::read_cells(layer, at, journal::bits_within(at, layer.cells) & block->head.changed,
                                    block->after);
            }
        };
        // Walk whichever is shorter: a dab within a long stroke, or a stroke on a large map.
        if (layer.cells.size().area() / 64 < open_blocks_) {
            journal::for_each_block(layer.cells, [&](Tile at) { note(find(layer.kind, at)); });
        } else {
            for (std::size_t i = 0; i < open_blocks_; ++i) {
                note(blocks() + i);
            }
        }
    }
}

ELEVATION_API void Journal::close_stroke(std::int32_t rim) {
    if (!is_open()) {
        return;
    }
    StrokeHeader header{};
    std::byte* const start = memory_.data() + cursor_ + sizeof(StrokeHeader);
    for (std::size_t i = 0; i < open_blocks_; ++i) {
        const Block block = blocks()[i]; // A copy, since its packed form may overlap it.
        Change change{block.head.south_west, 0, block.head.kind};
        bucket(change.kind, change.south_west) = 0;
        std::size_t bytes = sizeof change;
        for (std::int32_t bit = 0; bit < 64; ++bit) {
            if (block.before[bit] != block.after[bit]) {
                const std::uint32_t pair[2]{block.before[bit], block.after[bit]};
                std::memcpy(start + header.bytes + bytes, pair, sizeof pair);
                bytes += sizeof pair;
                change.changed |= std::uint64_t{1} << bit;
            }
        }
        if (change.changed != 0) {
            std::memcpy(start + header.bytes, &change, sizeof change);
            header.bytes += static_cast<std::uint32_t>(bytes);
            header.tiles = header.tiles.joined(change.tiles(rim));
            header.kinds |= bit_of(change.kind);
        }
    }
    open_blocks_ = 0;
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

ELEVATION_API Journal::Change Journal::take_change(std::span<const std::byte>& changes) {
    Change change{};
    std::memcpy(&change, changes.data(), sizeof change);
    changes = changes.subspan(sizeof change + 8 * static_cast<std::size_t>(count_bits(change.changed)));
    return change;
}

ELEVATION_API void Journal::replay(const Stroke& stroke, double amount, const LayerViews& layers) {
    for (std::span<const std::byte> rest = stroke.changes; !rest.empty();) {
        const std::byte* values = rest.data() + sizeof(Change);
        const Change change = take_change(rest);
        const LayerView& layer = layers[index_of(change.kind)];
        const std::uint64_t wanted = change.changed & journal::bits_within(change.south_west, layer.cells);
        for (std::uint64_t bits = change.changed; (bits & wanted) != 0; bits &= bits - 1, values += 8) {
            const std::int32_t bit = std::countr_zero(bits);
            if ((wanted >> bit & 1U) == 0) {
                continue;
            }
            std::uint32_t pair[2];
            std::memcpy(pair, values, sizeof pair);
            const std::uint32_t value = journal::blended(change.kind, pair[0], pair[1], amount);
            std::byte* const cell = layer.at(change.south_west.x + bit % 8, change.south_west.y + bit / 8);
            if (cell_bytes(change.kind) == 4) {
                std::memcpy(cell, &value, 4);
            } else {
                // The game may have set other reasons for blocking since, such as by placing a building.
                const auto own = static_cast<std::byte>(change.kind == LayerKind::blocked ? pair[0] ^ pair[1] : 0xFFU);
                *cell = (*cell & ~own) | (static_cast<std::byte>(value) & own);
            }
        }
    }
}

} // namespace elevation::detail
