#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/detail/edit/layer_view.hpp>

namespace elevation::detail {

/// Strokes in one block of memory, oldest first: those done, those undone, and the open one. It knows cells only by
/// kind and place, so it serves a single grid and a paged world alike.
///
/// The open stroke is a hash table of 8 × 8 blocks with each cell's old and new value. Closing it packs those blocks,
/// in place, down to the cells that differ. Values are absolute, so replaying a stroke twice does no harm.
class Journal {
public:
    /// The changed cells of one block. Bit `8 y + x` of `changed` is cell (x, y), and a pair of values follows for
    /// each, at the layer's own width. The last is padded to 8 bytes.
    struct alignas(8) Change {
        Tile south_west;
        std::uint64_t changed;
        LayerKind kind;

        /// The tiles that those cells belong to. `rim` is 1 if heights lie at corners.
        [[nodiscard]] Rect tiles(std::int32_t rim) const {
            std::uint64_t columns = changed | changed >> 32U;
            columns |= columns >> 16U;
            columns = (columns | columns >> 8U) & 0xFFU;
            const std::int32_t reach = kind == LayerKind::heights ? rim : 0;
            return shifted({std::countr_zero(columns) - reach, std::countr_zero(changed) / 8 - reach,
                            64 - std::countl_zero(columns), 8 - std::countl_zero(changed) / 8},
                           south_west.x, south_west.y);
        }
    };

    /// A closed stroke. It lasts until the journal next changes.
    struct Stroke {
        std::span<const std::byte> changes{};
        Rect tiles{};
        std::uint32_t kinds = 0; ///< A bit for each `LayerKind` that it changed.
    };

    /// With `contents`, all that a journal holds.
    struct Position {
        std::size_t cursor;
        std::size_t end;
        std::size_t done;
        std::size_t undone;
        std::size_t open_bytes;
        std::size_t room;
        std::uint64_t overdraft;
        std::uint32_t open_kinds;
        double blend;
    };

    [[nodiscard]] ELEVATION_API Status reserve(std::size_t budget, Allocator allocator);
    [[nodiscard]] bool has_memory() const { return memory_.capacity() != 0; }

    /// Opens a stroke if none is open, and notes the cells that it has not seen yet. It notes all of them or none.
    [[nodiscard]] ELEVATION_API Status note_before(std::span<const LayerView> layers);

    /// For an edit that is noted in parts, so that one too large is refused before any stroke is forgotten for it.
    [[nodiscard]] ELEVATION_API std::uint64_t room_needed(std::span<const LayerView> layers);
    [[nodiscard]] ELEVATION_API Status make_room(std::uint64_t bytes);

    /// How far the open stroke may go over the budget: up to twice that. Memory is taken for it only where it would
    /// otherwise be refused, or cost more than an eighth of the older strokes.
    [[nodiscard]] std::uint64_t overdraft() const { return overdraft_; }
    void set_overdraft(std::uint64_t bytes) { overdraft_ = smaller(bytes, 2 * std::uint64_t{budget_}); }

    /// Takes the present value of each noted cell that lies in `layers`.
    ELEVATION_API void note_after(std::span<const LayerView> layers);

    /// `rim` is 1 if heights lie at corners. A stroke that changed nothing leaves no trace.
    ELEVATION_API void close_stroke(std::int32_t rim);

    /// The last stroke done, and the first undone. They are empty if there is none.
    [[nodiscard]] ELEVATION_API Stroke previous() const;
    [[nodiscard]] ELEVATION_API Stroke next() const;
    ELEVATION_API void step_back();
    ELEVATION_API void step_forward();
    ELEVATION_API void clear();

    /// While the ground stands part of the way through `previous()`, no other stroke may be laid on it.
    void set_blend(double amount) { blend_ = done() != 0 ? amount : 1; }
    [[nodiscard]] double blend() const { return blend_; }
    [[nodiscard]] ELEVATION_API Status require_settled() const;

    /// Writes the cells that lie in `layers` as they were before the stroke (0), after it (1), or in between.
    ELEVATION_API static void replay(const Stroke& stroke, double amount, std::span<const LayerView> layers);

    /// Reads the first of `changes`, and moves past it and its values.
    [[nodiscard]] ELEVATION_API static Change take_change(std::span<const std::byte>& changes);

    /// For rolling back. `roll_to` takes what the other two gave, on a journal of the same budget that has
    /// made `take_memory` for the position's room.
    [[nodiscard]] Position position() const {
        return {cursor_, end_, done_, undone_, open_bytes_, room_, overdraft_, open_kinds_, blend_};
    }
    [[nodiscard]] std::span<const std::byte> contents() const {
        return {memory_.data(), bytes_used() + (is_open() ? sizeof(StrokeHeader) : 0)};
    }
    [[nodiscard]] ELEVATION_API Status take_memory(std::size_t bytes);
    ELEVATION_API void roll_to(const Position& to, std::span<const std::byte> strokes);

    [[nodiscard]] std::size_t budget() const { return budget_; }
    [[nodiscard]] std::size_t capacity() const { return memory_.capacity(); }
    [[nodiscard]] bool is_open() const { return has_memory() && open_bytes_ != 0; }
    [[nodiscard]] std::uint32_t open_kinds() const { return is_open() ? open_kinds_ : 0; }
    [[nodiscard]] std::size_t done() const { return has_memory() ? done_ : 0; }
    [[nodiscard]] std::size_t undone() const { return has_memory() ? undone_ : 0; }
    [[nodiscard]] std::size_t bytes_used() const { return has_memory() ? end_ + open_bytes_ : 0; }

private:
    /// Its 64 cells follow it as they were before the stroke, and then as they are after it.
    struct alignas(8) Block {
        Change head;        ///< `changed` holds the cells noted so far.
        std::uint32_t next; ///< In its bucket: an offset among the open blocks, plus 1.

        [[nodiscard]] static constexpr std::size_t bytes_for(LayerKind kind) {
            return sizeof(Block) + 128 * cell_bytes(kind);
        }
        [[nodiscard]] std::byte* before() { return reinterpret_cast<std::byte*>(this + 1); }
        [[nodiscard]] std::byte* after() { return before() + 64 * cell_bytes(head.kind); }
    };

    /// Stands at both ends of a stroke, so that the list can be walked either way.
    struct StrokeHeader {
        Rect tiles;
        std::uint32_t bytes;
        std::uint32_t kinds;
    };

    [[nodiscard]] ELEVATION_API Status grow(std::uint64_t bytes);
    [[nodiscard]] ELEVATION_API Block* block_at(std::size_t offset);
    [[nodiscard]] ELEVATION_API std::uint32_t& bucket(LayerKind kind, Tile south_west);
    [[nodiscard]] ELEVATION_API Block* find(LayerKind kind, Tile south_west);
    [[nodiscard]] ELEVATION_API StrokeHeader header_at(std::size_t offset) const;

    Buffer<std::byte> memory_;
    Buffer<std::uint32_t> buckets_;
    std::size_t budget_ = 0; ///< What `memory_` held at first.
    std::size_t room_ = 0;   ///< How much of it strokes may fill. Less than all after a rollback to before it grew.
    std::uint64_t overdraft_ = 0;
    std::size_t cursor_ = 0; ///< Where the strokes done end.
    std::size_t end_ = 0;    ///< Where the strokes undone end.
    std::size_t done_ = 0;
    std::size_t undone_ = 0;
    std::size_t open_bytes_ = 0;
    std::uint32_t open_kinds_ = 0;
    double blend_ = 1;
};

} // namespace elevation::detail

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/edit/journal.ipp>
#endif
