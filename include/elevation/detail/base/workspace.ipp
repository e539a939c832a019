#pragma once

#include <elevation/core/workspace.hpp>

namespace elevation {

ELEVATION_API Status Workspace::set_backend(Backend backend) {
    if (!is_available(backend)) {
        return Error{ErrorCode::unsupported, "the ", name_of(backend),
                     " back end is not available in this build on this CPU; the best is ", name_of(best_backend())};
    }
    backend_ = backend;
    return {};
}

ELEVATION_API Status Workspace::reserve(std::size_t bytes) {
    peak_ = used_ == 0 ? peak_ : detail::larger(peak_, bytes); // Inside a call, grow once it has finished.
    if (bytes <= capacity_ || used_ != 0) {
        return {};
    }
    void* const grown = detail::acquire(allocator_, bytes);
    if (grown == nullptr) {
        return Error{ErrorCode::out_of_memory, "no memory for a workspace of ", bytes, " bytes"};
    }
    detail::release(allocator_, memory_, capacity_);
    memory_ = static_cast<std::byte*>(grown);
    capacity_ = bytes;
    return {};
}

} // namespace elevation
