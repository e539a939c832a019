#pragma once

#include <elevation/edit/sculpt.hpp>
#include <elevation/gpu/texture.hpp>

namespace elevation::gpu {

/// Applies one dab to `heights`, a copy of `ground.heights`, and reads what it changed back into those. It returns the
/// same tiles as the CPU's `sculpt`, for picking and level of detail to follow, and likewise obeys locks and confines
/// and joins the open stroke of a `history`. After an undo, `write` its tiles to the texture.
///
/// Centre heights, `punch` and `repair` are `ErrorCode::unsupported`: use the CPU's `sculpt`, and `write` its tiles.
[[nodiscard]] Result<Rect> sculpt(const Texture<float>& heights, const EditableGround& ground, const Brush& brush,
                                  History* history = nullptr);

} // namespace elevation::gpu
