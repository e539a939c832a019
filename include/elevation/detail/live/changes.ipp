#pragma once

#include <elevation/detail/base/std_impl.hpp>
#include <elevation/live/changes.hpp>

namespace elevation {

ELEVATION_API void DirtyRects::add(Rect area) {
    const auto growth = [&](Rect held) { return held.joined(area).size().area() - held.size().area(); };
    // A rectangle that has taken in another may have come near a third.
    while (!area.empty()) {
        Rect* const last = rects_.data() + count_;
        const Rect reach = area.grown(least_gap);
        Rect* taken = std::find_if(rects_.data(), last, [&](Rect held) { return !held.clipped(reach).empty(); });
        if (taken == last && count_ < capacity) {
            rects_[count_++] = area;
            return;
        }
        if (taken == last) {
            taken = std::min_element(rects_.data(), last, [&](Rect a, Rect b) { return growth(a) < growth(b); });
        }
        area = area.joined(*taken);
        *taken = rects_[--count_];
    }
}

ELEVATION_API bool DirtyRects::meets(Rect area) const {
    return std::any_of(begin(), end(), [&](Rect held) { return !held.clipped(area).empty(); });
}

ELEVATION_API Rect DirtyRects::bounds() const {
    Rect all{};
    for (const Rect held : *this) {
        all = all.joined(held);
    }
    return all;
}

} // namespace elevation
