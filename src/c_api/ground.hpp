#pragma once

#include <elevation/edit/earthworks.hpp>
#include <elevation/edit/sculpt.hpp>

#include "bridge.hpp"

struct ElvHistory : elevation::c::Handle<elevation::History> {};
struct ElvEarthworks : elevation::c::Handle<elevation::Earthworks> {};

namespace elevation::c {

struct Ground : EditableGround {
    double cell_size = 0;
};

Result<Ground> ground_of(const ElvGround* ground);
Result<Brush> brush_of(const ElvBrush* brush);
Result<GradingOptions> grading_of(const ElvGradingOptions* options, Placement placement);

inline History* history_of(ElvHistory* history) { return history == nullptr ? nullptr : &history->value; }

} // namespace elevation::c
