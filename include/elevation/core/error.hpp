#pragma once

#include <elevation/core/coordinates.hpp>
#include <elevation/detail/base/std_api.hpp>

namespace elevation {

/// The kind of a failure. The numbers never change.
enum class ErrorCode : std::uint8_t {
    invalid_argument = 1, ///< A value is out of range, not a number, or at odds with another.
    size_mismatch = 2,    ///< A grid or buffer does not have the size that the call needs.
    too_large = 3,        ///< A size is over a limit. Nothing was allocated for it.
    out_of_memory = 4,    ///< The allocator refused.
    corrupt = 5,          ///< Data is truncated, damaged, or not in the format that it claims.
    unsupported = 6,      ///< A format version or back end that this build or CPU lacks.
    ambiguous = 7,        ///< Input has several readings. The message names the option that settles it.
    impossible = 8,       ///< The request is well formed, and has no solution.
    not_found = 9,        ///< No such file, page or handle.
    io = 10,              ///< The operating system failed to read or write.
    busy = 11,            ///< Someone else holds it.
};

/// A failure: a code, and a message that names the cause and the value at fault. It never allocates.
class Error {
public:
    /// The message is `parts` in order: text, numbers, tiles, sizes and rectangles.
    template <class... Parts>
    ELEVATION_NOINLINE explicit Error(ErrorCode code, const Parts&... parts) : code_(code) {
        (append(parts), ...);
    }

    [[nodiscard]] ErrorCode code() const { return code_; }

    /// One line of UTF-8. A message over 255 bytes loses its middle, so a long path never hides the cause.
    [[nodiscard]] const char* message() const { return text_.data(); }

    /// The same error with `context` and a colon in front, such as the file that it came from.
    template <class... Parts>
    [[nodiscard]] Error within(const Parts&... context) const {
        return Error{code_, context..., ": ", message()};
    }

private:
    ELEVATION_API void append(std::string_view text);
    ELEVATION_API void append(double number);
    ELEVATION_API void append(Tile tile);
    ELEVATION_API void append(Size size);
    ELEVATION_API void append(Rect area);
    ELEVATION_API void append_integer(std::uint64_t bits, bool is_signed);

    template <detail::Integer Whole>
    void append(Whole number) {
        append_integer(static_cast<std::uint64_t>(number), std::is_signed_v<Whole>);
    }

    std::array<char, 256> text_{};
    std::uint8_t length_ = 0;
    ErrorCode code_;
};

} // namespace elevation

#if ELEVATION_WITH_DEFINITIONS
#include <elevation/detail/base/error.ipp>
#endif
