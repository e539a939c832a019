#pragma once

#include <elevation/edit/brush.hpp>
#include <elevation/edit/earthworks.hpp>
#include <elevation/edit/editable_ground.hpp>
#include <elevation/edit/history.hpp>
#include <elevation/edit/sculpt.hpp>
#include <elevation/surface/paint.hpp>

#include "maps.hpp"

struct ElvHistory : elevation::c::Handle<elevation::History> {};
struct ElvEarthworks : elevation::c::Handle<elevation::Earthworks> {};

namespace elevation::c {

struct Ground : EditableGround {
    double cell_size = 0;
};

Result<Ground> ground_of(const ElvGround* ground);
Result<Confines> confines_of(const ElvConfines& within);
Result<Brush> brush_of(const ElvBrush* brush);
Result<GradingOptions> grading_of(const ElvGradingOptions* options, Placement placement);

/// Numbers the dab after this one, if they are counted.
inline void next_dab(std::uint32_t& dab_number) { dab_number += dab_number != 0 ? 1 : 0; }

/// Calls `apply` with the brush at each centre in turn. `dirty` holds the dabs so far, also after a failure.
template <class AnyBrush, class Apply>
Status dab_each(Result<AnyBrush> dab, std::span<const ElvPoint2> centres, ElvRect* dirty, Apply apply) {
    ELEVATION_TRY(dab);
    Rect all;
    ELEVATION_TRY(report(all, dirty));
    for (const ElvPoint2& centre : centres) {
        dab->centre = {centre.x, centre.y};
        const Result<Rect> changed = apply(*dab);
        ELEVATION_TRY(changed);
        next_dab(dab->dab_number);
        all = all.joined(*changed);
        ELEVATION_TRY(report(all, dirty));
    }
    return {};
}

inline ElvGrid view_of(Grid<Paint> paint) {
    return {paint.row(0), paint.width(), paint.height(), paint.stride(), ELV_TYPE_PAINT, 0};
}

} // namespace elevation::c
