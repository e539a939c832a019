#pragma once

#include <elevation/move/link_making.hpp>
#include <elevation/move/mover.hpp>

#include "links.hpp"

struct ElvMover : elevation::c::Handle<elevation::Mover> {
    elevation::Buffer<elevation::Floor> decks{allocator}; ///< What `value.decks` views.
};

namespace elevation::c {

Result<JumpOptions> jump_options_of(const ElvJumpOptions* options);

/// `attempt`, for a batch that sets each `out[i]` to `answer(i)`.
template <class Out, class Answer>
ElvStatus answer_batch(ElvContext* context, std::initializer_list<Named> required, std::size_t count, Out* out,
                       Answer answer) {
    return attempt(context, required, [&]() -> Status {
        ELEVATION_TRY(require_all({array("out", out, count)}));
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = answer(i);
        }
        return {};
    });
}

/// `answer_batch` of `answer(*checked, i)`, for an argument that may itself have been refused.
template <class Checked, class Out, class Answer>
ElvStatus answer_with(ElvContext* context, const Result<Checked>& checked, std::initializer_list<Named> required,
                      std::size_t count, Out* out, Answer answer) {
    if (!checked) {
        return attempt(context, {}, [&] { return Status{checked.error()}; });
    }
    return answer_batch(context, required, count, out, [&](std::size_t i) { return answer(*checked, i); });
}

} // namespace elevation::c
