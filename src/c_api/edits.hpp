#pragma once

#include <elevation/edit/cliff_brush.hpp>

#include "ground.hpp"

namespace elevation::c {

Result<CliffBrush> cliff_brush_of(const ElvCliffBrush* brush);

} // namespace elevation::c
