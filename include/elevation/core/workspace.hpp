#pragma once

#include <elevation/core/backend.hpp>
#include <elevation/core/buffer.hpp>

namespace elevation {
namespace detail {
class Scratch;
} // namespace detail

/// Scratch memory for bulk calls, and the back end that they run on. Keep one per thread, and reuse it.
/// It grows when a call needs more than it has, so after `reserve`, or after the first frame, calls allocate nothing.
class Workspace {
public:
    ELEVATION_PER_ISA Workspace() : Workspace(Allocator{}) {}
    ELEVATION_PER_ISA explicit Workspace(Allocator allocator) : allocator_(allocator), backend_(best_backend()) {}
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;
    Workspace(Workspace&& other) noexcept { swap(other); }

    Workspace& operator=(Workspace&& other) noexcept {
        Workspace taken{std::move(other)};
        swap(taken);
        return *this;
    }

    ~Workspace() { detail::release(allocator_, memory_, capacity_); }

    [[nodiscard]] Backend backend() const { return backend_; }

    /// Fails, and changes nothing, unless `is_available(backend)`.
    [[nodiscard]] ELEVATION_API Status set_backend(Backend backend);

    /// Holds at least `bytes` from now on. Each per-frame call has a `*_scratch_bytes` function that gives its need.
    [[nodiscard]] ELEVATION_API Status reserve(std::size_t bytes);

    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] Allocator allocator() const { return allocator_; }

private:
    friend class detail::Scratch;

    void swap(Workspace& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(memory_, other.memory_);
        std::swap(capacity_, other.capacity_);
        std::swap(peak_, other.peak_);
        std::swap(backend_, other.backend_);
    }

    Allocator allocator_{};
    std::byte* memory_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t used_ = 0; ///< By calls in progress; beyond `capacity_` when they had to borrow.
    std::size_t peak_ = 0;
    Backend backend_ = Backend::scalar;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/base/workspace.ipp>
#endif
