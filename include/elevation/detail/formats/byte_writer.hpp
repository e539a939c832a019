#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/detail/base/bytes.hpp>
#include <elevation/detail/formats/decimal.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

/// A number's text, padded with zeros.
using Digits = std::array<char, 40>;

/// For standard libraries whose `to_chars` takes no floats: widens the number until it reads back.
template <class Real>
void spell_real_by_trial(Real number, Digits& digits) {
    for (int figures = std::numeric_limits<Real>::digits10;; ++figures) {
        Digits local{};
        std::snprintf(local.data(), local.size(), "%.*g", figures, static_cast<double>(number));
        // The locale's decimal mark may be a comma, or several bytes.
        digits = {};
        std::size_t length = 0;
        for (const char letter : std::string_view{local.data()}) {
            if (text::is_digit(letter) || letter == '-' || letter == '+' || letter == 'e') {
                digits[length++] = letter;
            } else if (length == 0 || digits[length - 1] != '.') {
                digits[length++] = '.';
            }
        }
        const std::optional<text::Decimal> read = text::parse_decimal(digits.data());
        if (figures == std::numeric_limits<Real>::max_digits10 || (read && read->as<Real>() == number)) {
            return;
        }
    }
}

template <class Real>
void spell_real(Real number, Digits& digits) {
#if defined(__cpp_lib_to_chars)
    // The shortest form of 100000 is 1e+05, which is no way to write a height.
    if (magnitude(number) >= Real{1} && magnitude(number) < Real{1e9F}) {
        std::to_chars(digits.data(), &digits.back(), number, std::chars_format::fixed);
    } else {
        std::to_chars(digits.data(), &digits.back(), number);
    }
#else
    spell_real_by_trial(number, digits);
#endif
}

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
        Digits digits{};
        if constexpr (std::is_floating_point_v<T>) {
            spell_real(number, digits);
        } else {
            std::to_chars(digits.data(), &digits.back(), number);
        }
        print(std::string_view{digits.data()});
    }

    Buffer<std::byte> bytes_;
    Status status_;
};

} // namespace elevation::detail::inline ELEVATION_ISA
