#pragma once

// Numbers from text, with a point or a comma, whatever the process's locale.

#include <elevation/core/missing.hpp>
#include <elevation/detail/formats/text_scanner.hpp>

#include <elevation/detail/base/hide_macros.hpp>

#include <cstdlib>

#include <elevation/detail/base/restore_macros.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace text {

/// `digits` × 10 ^ `exponent`, to 19 figures.
struct Decimal {
    bool negative = false;
    std::uint64_t digits = 0;
    std::int32_t exponent = 0;

    /// Rounded to the nearest, and infinite if it is too large.
    template <class Real>
    [[nodiscard]] Real as() const {
        constexpr std::array<double, 16> powers{1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        const auto places = static_cast<std::size_t>(-std::int64_t{exponent});
        if (exponent <= 0 && places < powers.size() && digits < std::uint64_t{1} << 53U) {
            const double size = static_cast<double>(digits) / powers[places];
            return static_cast<Real>(negative ? -size : size);
        }
        // With no decimal mark in it, the C library reads this the same in every locale.
        std::array<char, 48> plain{negative ? '-' : '+'};
        char* const mark = std::to_chars(&plain[1], &plain[24], digits).ptr;
        *mark = 'e';
        std::to_chars(mark + 1, &plain[47], exponent);
        if constexpr (std::is_same_v<Real, float>) {
            return std::strtof(plain.data(), nullptr);
        } else {
            return std::strtod(plain.data(), nullptr);
        }
    }
};

[[nodiscard]] constexpr std::string_view without_sign(std::string_view word) {
    return word.starts_with('-') || word.starts_with('+') ? word.substr(1) : word;
}

/// Whether `separator` could part the thousands of `word`, as in 1,234 or 12,345,678.9.
[[nodiscard]] constexpr bool groups_thousands(std::string_view word, char separator) {
    word = without_sign(word);
    word = word.substr(0, word.find(separator == ',' ? '.' : ','));
    const std::size_t first = word.find(separator);
    if (first < 1 || first > 3 || word[0] == '0' || (word.size() - first) % 4 != 0) {
        return false;
    }
    for (std::size_t i = 0; i < word.size(); ++i) {
        if (i % 4 == first ? word[i] != separator : !is_digit(word[i])) {
            return false;
        }
    }
    return true;
}

/// The part from `e` on. Fortran writes `d`.
[[nodiscard]] inline std::optional<std::int32_t> parse_exponent(std::string_view word) {
    const std::string_view digits = without_sign(word.substr(1));
    if ((lower(word[0]) != 'e' && lower(word[0]) != 'd') || digits.empty()) {
        return std::nullopt;
    }
    std::int32_t size = 0;
    for (const char letter : digits) {
        if (!is_digit(letter)) {
            return std::nullopt;
        }
        size = smaller(size * 10 + (letter - '0'), 99999);
    }
    return word[1] == '-' ? -size : size;
}

/// `thousands` is skipped where it parts thousands. Otherwise a point or a comma is the decimal mark.
[[nodiscard]] inline std::optional<Decimal> parse_decimal(std::string_view word, char thousands = 0) {
    constexpr std::size_t longest = 4096;
    constexpr std::uint64_t full = 1'000'000'000'000'000'000;
    if (word.size() > longest) {
        return std::nullopt;
    }
    const bool grouped = thousands != 0 && groups_thousands(word, thousands);
    Decimal number{.negative = word.starts_with('-')};
    bool has_digit = false;
    bool in_fraction = false;
    for (word = without_sign(word); !word.empty(); word.remove_prefix(1)) {
        if (const char letter = word[0]; is_digit(letter)) {
            has_digit = true;
            number.exponent += (number.digits < full ? 0 : 1) - (in_fraction ? 1 : 0);
            if (number.digits < full) {
                number.digits = number.digits * 10 + static_cast<std::uint64_t>(letter - '0');
            }
        } else if (!in_fraction && (letter == '.' || letter == ',')) {
            in_fraction = !grouped || letter != thousands;
        } else if (const std::optional<std::int32_t> exponent = parse_exponent(word)) {
            number.exponent += *exponent;
            break;
        } else {
            return std::nullopt;
        }
    }
    return has_digit ? std::optional{number} : std::nullopt;
}

/// The value of a number that has no fraction, such as 12 or 12.0, saturated at 10^18.
[[nodiscard]] inline std::optional<std::int64_t> whole_value(Decimal number) {
    constexpr std::uint64_t most = 1'000'000'000'000'000'000;
    for (; number.exponent < 0 && number.digits != 0; ++number.exponent) {
        if (number.digits % 10 != 0) {
            return std::nullopt;
        }
        number.digits /= 10;
    }
    for (; number.exponent > 0 && number.digits != 0 && number.digits < most; --number.exponent) {
        number.digits *= 10;
    }
    const auto size = static_cast<std::int64_t>(smaller(number.digits, most));
    return number.negative ? -size : size;
}

[[nodiscard]] inline std::optional<std::int64_t> parse_whole(std::string_view word, char thousands = 0) {
    const std::optional<Decimal> number = parse_decimal(word, thousands);
    return number ? whole_value(*number) : std::nullopt;
}

/// The words that programs print for a value that they lack.
[[nodiscard]] inline bool means_missing(std::string_view word) {
    constexpr std::array<std::string_view, 8> words{"nan", "nan(ind)", "na", "n/a", "null", "inf", "infinity", "*"};
    return std::any_of(words.begin(), words.end(),
                       [word](std::string_view known) { return same_word(without_sign(word), known); });
}

} // namespace text
} // namespace elevation::detail::inline ELEVATION_ISA
