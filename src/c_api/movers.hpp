#pragma once

#include <elevation/move/link_making.hpp>
#include <elevation/move/mover.hpp>

#include "links.hpp"

struct ElvMover : elevation::c::Handle<elevation::Mover> {
    elevation::Buffer<elevation::Floor> decks{allocator}; ///< What `value.decks` views.
};

namespace elevation::c {

Result<JumpOptions> jump_options_of(const ElvJumpOptions* options);

} // namespace elevation::c
