#pragma once

#include <elevation/core/grid.hpp>
#include <elevation/core/workspace.hpp>

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#endif

namespace elevation::detail {

/// One call's share of a workspace. Take every array first, then test `status()` once, and only then write outputs.
/// Scopes nest like a stack. What does not fit is borrowed from the allocator, and the workspace grows to the peak
/// when the outermost scope ends, so that the next such call allocates nothing.
class Scratch {
public:
    /// What `take<T>(count)` uses of a workspace. A `*_scratch_bytes` function is a sum of these.
    template <class T>
    [[nodiscard]] static constexpr std::size_t bytes_for(std::size_t count) {
        return round_up(count * sizeof(T), block_alignment) + block_alignment;
    }

    explicit Scratch(Workspace& workspace) : workspace_(workspace), mark_(workspace.used_) {}
    Scratch(const Scratch&) = delete;
    Scratch(Scratch&&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    Scratch& operator=(Scratch&&) = delete;

    ELEVATION_PER_ISA ~Scratch() {
        while (loans_ != nullptr) {
            Loan* const loan = std::exchange(loans_, loans_->next);
            release(workspace_.allocator_, loan, loan->bytes);
        }
        if (mark_ < workspace_.capacity_) {
            guard(workspace_.memory_ + mark_, smaller(workspace_.used_, workspace_.capacity_) - mark_, false);
        }
        workspace_.used_ = mark_;
        if (mark_ == 0 && workspace_.peak_ > workspace_.capacity_) {
            // A refusal only means borrowing again next time.
            static_cast<void>(workspace_.reserve(std::exchange(workspace_.peak_, 0)));
        }
    }

    /// `count` values that are not initialised, on a cache line. Null if there is no memory.
    template <class T>
    [[nodiscard]] T* take(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= block_alignment);
        if (count > PTRDIFF_MAX / 2 / sizeof(T)) {
            refused_ = SIZE_MAX;
            return nullptr;
        }
        return static_cast<T*>(take_bytes(count * sizeof(T)));
    }

    template <class T, class At = Tile>
    [[nodiscard]] Grid<T, At> take_grid(Size size) {
        return {take<T>(size.area()), size};
    }

    [[nodiscard]] Status status() const {
        if (refused_ != 0) {
            return Error{ErrorCode::out_of_memory, "no memory for ", refused_, " bytes of scratch space"};
        }
        return {};
    }

private:
    struct Loan {
        Loan* next;
        std::size_t bytes;
    };

    void* take_bytes(std::size_t wanted) {
        const std::size_t bytes = bytes_for<std::byte>(wanted);
        std::byte* block = nullptr;
        if (workspace_.used_ + bytes <= workspace_.capacity_) {
            block = workspace_.memory_ + workspace_.used_;
            guard(block + wanted, bytes - wanted, true);
        } else if (void* const memory = acquire(workspace_.allocator_, block_alignment + wanted)) {
            loans_ = ::new (memory) Loan{loans_, block_alignment + wanted};
            block = static_cast<std::byte*>(memory) + block_alignment;
        } else {
            refused_ = bytes;
            return nullptr;
        }
        workspace_.used_ += bytes;
        workspace_.peak_ = larger(workspace_.peak_, workspace_.used_);
        return block;
    }

    /// Lets AddressSanitizer see a kernel run off the end of its array.
    static void guard([[maybe_unused]] std::byte* from, [[maybe_unused]] std::size_t bytes, [[maybe_unused]] bool on) {
#if defined(__SANITIZE_ADDRESS__)
        on ? __asan_poison_memory_region(from, bytes) : __asan_unpoison_memory_region(from, bytes);
#endif
    }

    Workspace& workspace_;
    std::size_t mark_;
    std::size_t refused_ = 0;
    Loan* loans_ = nullptr;
};

} // namespace elevation::detail
