#include "ground.hpp"

#include "common/must.hpp"

#include <string_view>

namespace example {

using program::must;

Ground::Ground(Map map, Workspace& workspace)
    : workspace_(workspace), map_(std::move(map)), history_(must(History::create())) {
    must(map_.add_layers({.smooth = true}));
    index_ = must(PickIndex::create(surface(), workspace_));
}

Point3 Ground::under(Point2 point) const { return {point.x, point.y, height_at(surface(), point).value_or(0)}; }

Hit Ground::hit_by(const Ray& ray) const {
    const Picked picked = pick(surface(), index_, ray);
    must(picked.status);
    return picked.hit;
}

std::size_t Ground::checksum() const {
    const auto hash = [](std::span<const float> heights) {
        return std::hash<std::string_view>{}({reinterpret_cast<const char*>(heights.data()), heights.size_bytes()});
    };
    return hash(map_.smooth.cells()) ^ hash(map_.centres.cells());
}

Rect Ground::dab(const Brush& brush) {
    return reindexed(must(sculpt(EditableGround::of(map_), brush, workspace_, &history_)));
}

void Ground::end_stroke() { must(history_.end_stroke(EditableGround::of(map_))); }

Rect Ground::undo() { return reindexed(must(history_.undo(EditableGround::of(map_)))); }

Rect Ground::redo() { return reindexed(must(history_.redo(EditableGround::of(map_)))); }

Rect Ground::reindexed(Rect dirty) {
    must(index_.update(surface(), dirty, workspace_));
    return dirty;
}

} // namespace example
