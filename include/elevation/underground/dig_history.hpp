#pragma once

#include <elevation/edit/history.hpp>
#include <elevation/underground/volume.hpp>

namespace elevation {

/// Undo and redo for a ground and the `Underground` below it together, bit for bit. A stroke is every dig and edit from
/// one `end_stroke` to the next, such as a road's grading, its tunnels and the holes of their portals.
class DigHistory {
public:
    DigHistory() = default;
    DigHistory(const DigHistory&) = delete;
    DigHistory& operator=(const DigHistory&) = delete;
    DigHistory(DigHistory&& other) noexcept { *this = std::move(other); }
    ~DigHistory() = default;

    DigHistory& operator=(DigHistory&& other) noexcept {
        surface_ = std::exchange(other.surface_, {});
        log_ = std::exchange(other.log_, {});
        return *this;
    }

    /// Takes `budget` bytes for the surface, as `History` does. What it keeps of the underground grows as needed, to
    /// about as much again. When either runs out it forgets the oldest strokes.
    [[nodiscard]] ELEVATION_API static Result<DigHistory> create(std::size_t budget = std::size_t{16} << 20U,
                                                                 Allocator allocator = {});

    /// For `remember`, and to hand to the edits that join an open stroke: brushes, holes and erosion. Do not end, undo
    /// or redo strokes through it.
    [[nodiscard]] History& surface() { return surface_; }

    /// Closes the stroke, and drops those that were undone. A stroke that changed nothing is not kept.
    [[nodiscard]] ELEVATION_API Status end_stroke(const EditableGround& ground);

    /// These end an open stroke first, and return the tiles that they changed, above or below: none if no stroke is
    /// left. They refuse if the underground has been dug without this history since.
    [[nodiscard]] ELEVATION_API Result<Rect> undo(Underground& underground, const EditableGround& ground);
    [[nodiscard]] ELEVATION_API Result<Rect> redo(Underground& underground, const EditableGround& ground);

    /// Takes back the open stroke, if there is one, and leaves nothing to redo of it.
    [[nodiscard]] ELEVATION_API Result<Rect> cancel_stroke(Underground& underground, const EditableGround& ground);

    /// How many closed strokes can be undone, and redone.
    [[nodiscard]] std::size_t undo_count() const { return log_.done; }
    [[nodiscard]] std::size_t redo_count() const { return log_.strokes.size() - undo_count(); }

    /// The number of the last stroke done, from 1, or 0 before the first. No number is used twice, so data of your own
    /// can follow undo and redo by it.
    [[nodiscard]] std::uint64_t stroke_number() const {
        return undo_count() == 0 ? log_.last_forgotten : log_.strokes[log_.done - 1].number;
    }

    [[nodiscard]] std::size_t bytes_used() const { return surface_.bytes_used() + log_.bytes_used(); }

    /// The library's own.
    [[nodiscard]] detail::DigLog& internal() { return log_; }

private:
    [[nodiscard]] ELEVATION_API Result<Rect> replay(Underground& underground, const EditableGround& ground,
                                                    bool forward);

    History surface_;
    detail::DigLog log_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/underground/dig_history.ipp>
#endif
