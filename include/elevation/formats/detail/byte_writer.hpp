#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/detail/bytes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// Builds a file in memory. It remembers the first failure, so a writer checks once, at the end.
class ByteWriter {
public:
    explicit ByteWriter(Allocator allocator) : bytes_(allocator) {}

    [[nodiscard]] std::size_t size() const { return bytes_.size(); }
    [[nodiscard]] std::span<const std::byte> written() const { return bytes_; }

    void reserve(std::uint64_t count) {
        if (status_) {
            status_ = bytes_.reserve(static_cast<std::size_t>(smaller<std::uint64_t>(count, SIZE_MAX)));
        }
    }

    void bytes(std::span<const std::byte> values) {
        if (status_) {
            if (const Status outcome = bytes_.append(values); !outcome) {
                status_ = outcome;
            }
        }
    }

    /// Little-endian.
    template <Number T>
    void binary(T value) {
        std::array<std::byte, sizeof(T)> ordered{};
        write_number(ordered.data(), value);
        bytes(ordered);
    }

    template <Number T>
    void binary(std::span<const T> values) {
        if constexpr (std::endian::native == std::endian::little) {
            bytes(std::as_bytes(values));
        } else {
            for (const T value : values) {
                binary(value);
            }
        }
    }

    /// Text and numbers in order. A number takes the fewest digits that read back exactly, in any locale.
    template <class... Parts>
    void text(const Parts&... parts) {
        (print(parts), ...);
    }

    [[nodiscard]] Result<Buffer<std::byte>> finish() {
        ELEVATION_TRY(status_);
        return std::move(bytes_);
    }

private:
    void print(std::string_view words) { bytes(std::as_bytes(std::span{words.data(), words.size()})); }

    template <Number T>
    void print(T number) {
        std::array<char, 40> digits{};
        char* const first = digits.data();
        char* const last = first + digits.size();
        char* end = nullptr;
        if constexpr (std::is_floating_point_v<T>) {
            // The shortest form of 100000 is 1e+05, which is no way to write a height.
            const bool plain = magnitude(number) >= T{1} && magnitude(number) < T{1e9F};
            end = (plain ? std::to_chars(first, last, number, std::chars_format::fixed)
                         : std::to_chars(first, last, number))
                      .ptr;
        } else {
            end = std::to_chars(first, last, number).ptr;
        }
        print({first, static_cast<std::size_t>(end - first)});
    }

    Buffer<std::byte> bytes_;
    Status status_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
