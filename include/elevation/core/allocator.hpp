#pragma once

#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// Where owning types get their memory. The default uses the global `operator new`. Set both functions or neither.
struct Allocator {
    void* context = nullptr;
    /// Returns null to refuse, which the call that needed the memory reports as `ErrorCode::out_of_memory`.
    void* (*allocate)(void* context, std::size_t size, std::size_t alignment) = nullptr;
    void (*deallocate)(void* context, void* memory, std::size_t size, std::size_t alignment) = nullptr;
};

namespace detail {

/// Every block starts on a cache line, which is also the widest vector.
inline constexpr std::size_t block_alignment = 64;

[[nodiscard]] ELEVATION_NOINLINE inline void* acquire(const Allocator& allocator, std::size_t size) {
    if (size > static_cast<std::size_t>(PTRDIFF_MAX) - block_alignment) {
        return nullptr;
    }
    return allocator.allocate != nullptr ? allocator.allocate(allocator.context, size, block_alignment)
                                         : ::operator new (size, std::align_val_t{block_alignment}, std::nothrow);
}

ELEVATION_NOINLINE inline void release(const Allocator& allocator, void* memory, std::size_t size) noexcept {
    if (memory == nullptr) {
        return;
    }
    if (allocator.allocate == nullptr) {
        ::operator delete (memory, std::align_val_t{block_alignment});
    } else if (allocator.deallocate != nullptr) {
        allocator.deallocate(allocator.context, memory, size, block_alignment);
    }
}

} // namespace detail
} // namespace elevation
