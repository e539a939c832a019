#pragma once

#include <elevation/elevation.hpp>

namespace example {

using namespace elevation;

/// A map that can be picked and sculpted. Each edit returns the tiles that it changed.
class Ground {
public:
    Ground(Map map, Workspace& workspace);

    [[nodiscard]] Tiers tiers() const { return map_.tiers(); }
    [[nodiscard]] Surface surface() const { return map_.surface(); }
    [[nodiscard]] const PickIndex& index() const { return index_; }

    /// The point on the ground, or at height 0 where there is none.
    [[nodiscard]] Point3 under(Point2 point) const;
    [[nodiscard]] Hit hit_by(const Ray& ray) const;
    /// Of every bit that a brush can change.
    [[nodiscard]] std::size_t checksum() const;

    [[nodiscard]] Rect dab(const Brush& brush);
    void end_stroke();
    [[nodiscard]] Rect undo();
    [[nodiscard]] Rect redo();

private:
    Rect reindexed(Rect dirty);

    Workspace& workspace_;
    Map map_;
    PickIndex index_;
    History history_;
};

} // namespace example
