#pragma once

#include <elevation/core/allocator.hpp>
#include <elevation/core/result.hpp>

#include <png.h>

#include <csetjmp>
#include <cstring>

namespace elevation::detail {

/// What reading and writing with libpng share: its errors become values, its warnings go nowhere, and its memory is the
/// caller's.
struct PngSession {
    PngSession(Allocator hook, ErrorCode failure) : allocator(hook), code(failure) {}

    /// libpng leaves `calls` by `longjmp`, so nothing in it may need a destructor.
    template <class Calls>
    ELEVATION_NOINLINE Status run(const Calls& calls) {
        if (png == nullptr || info == nullptr) {
            return Error{ErrorCode::out_of_memory, "no memory for libpng"};
        }
        if (setjmp(png_jmpbuf(png)) != 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
            return status;
        }
        calls();
        return {};
    }

    [[nodiscard]] PngSession* session() { return this; }

    [[noreturn]] static void fail(png_structp png, png_const_charp message) {
        auto* const self = static_cast<PngSession*>(png_get_error_ptr(png));
        self->status = Error{self->code, self->code == ErrorCode::corrupt ? "the PNG is damaged: " : "", message};
        png_longjmp(png, 1);
    }

    static void ignore(png_structp /*png*/, png_const_charp /*message*/) {}

    /// libpng frees without saying how much, so each block starts with its size.
    static png_voidp acquire(png_structp png, png_alloc_size_t size) {
        auto* const self = static_cast<PngSession*>(png_get_mem_ptr(png));
        const std::size_t whole = size + block_alignment;
        auto* const block = whole > size ? static_cast<std::byte*>(detail::acquire(self->allocator, whole)) : nullptr;
        if (block == nullptr) {
            self->code = ErrorCode::out_of_memory;
            return nullptr;
        }
        std::memcpy(block, &whole, sizeof whole);
        return block + block_alignment;
    }

    static void release(png_structp png, png_voidp memory) {
        std::byte* const block = static_cast<std::byte*>(memory) - block_alignment;
        std::size_t whole = 0;
        std::memcpy(&whole, block, sizeof whole);
        detail::release(static_cast<PngSession*>(png_get_mem_ptr(png))->allocator, block, whole);
    }

    Allocator allocator;
    ErrorCode code;
    Status status;
    png_structp png = nullptr;
    png_infop info = nullptr;
};

} // namespace elevation::detail
