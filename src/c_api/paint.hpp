#pragma once

#include <elevation/render/paint_brush.hpp>

#include "ground.hpp"

namespace elevation::c {

Result<PaintBrush> paint_brush_of(const ElvPaintBrush* brush);

} // namespace elevation::c
