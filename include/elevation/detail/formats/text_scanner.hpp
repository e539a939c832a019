#pragma once

// Text as people save it: any byte order mark, any line ending, and a word processor's spaces and minus signs.

#include <elevation/core/buffer.hpp>
#include <elevation/core/limits.hpp>
#include <elevation/detail/formats/byte_reader.hpp>

namespace elevation::detail::inline ELEVATION_ISA {
namespace text {

[[nodiscard]] constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
[[nodiscard]] constexpr bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }
[[nodiscard]] constexpr bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

[[nodiscard]] constexpr char lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

[[nodiscard]] constexpr bool is_letter(char letter) { return lower(letter) >= 'a' && lower(letter) <= 'z'; }

/// Whether `word` is `lower_case` in any case.
[[nodiscard]] constexpr bool same_word(std::string_view word, std::string_view lower_case) {
    return std::equal(word.begin(), word.end(), lower_case.begin(), lower_case.end(),
                      [](char a, char b) { return lower(a) == b; });
}

/// As much of a word as a message should quote.
[[nodiscard]] constexpr std::string_view excerpt(std::string_view word) { return word.substr(0, 32); }

/// UTF-8, or UTF-16 in either order.
struct Encoding {
    std::size_t unit_bytes = 1;
    std::size_t low_byte = 0;

    /// As the first two bytes of a text show it.
    [[nodiscard]] static Encoding of(std::span<const std::byte> bytes) {
        const std::string_view start = as_text(bytes);
        if (start.size() < 2) {
            return {};
        }
        const bool little = start.starts_with("\xFF\xFE") || (start[0] != 0 && start[1] == 0);
        const bool big = start.starts_with("\xFE\xFF") || (start[0] == 0 && start[1] != 0);
        return {.unit_bytes = little || big ? 2U : 1U, .low_byte = big ? 1U : 0U};
    }
};

/// Reads UTF-8 or UTF-16 as ASCII, in which whatever has no counterpart is a question mark.
class Letters {
public:
    explicit Letters(std::span<const std::byte> bytes) : Letters(bytes, Encoding::of(bytes)) {}

    /// For a later piece of a text.
    Letters(std::span<const std::byte> bytes, Encoding encoding) : rest_(as_text(bytes)), encoding_(encoding) {}

    [[nodiscard]] bool done() const { return rest_.size() < encoding_.unit_bytes; }
    [[nodiscard]] std::string_view rest() const { return rest_; }

    char next() {
        const std::uint32_t code = encoding_.unit_bytes == 2 ? next_wide() : next_narrow();
        switch (code) {
        case 0x1A:   // The end-of-file mark of DOS.
        case 0xA0:   // No-break space.
        case 0x2009: // Thin space.
        case 0x200B: // Zero-width space.
        case 0x202F: // Narrow no-break space.
        case 0xFEFF: // Byte order mark.
            return ' ';
        case 0x2013: // En dash.
        case 0x2212: // Minus sign.
            return '-';
        default: return code < 0x80 ? static_cast<char>(code) : '?';
        }
    }

private:
    [[nodiscard]] std::uint32_t at(std::size_t index) const { return static_cast<std::uint8_t>(rest_[index]); }

    std::uint32_t next_wide() {
        const std::uint32_t code = at(encoding_.low_byte) | at(1 - encoding_.low_byte) << 8U;
        rest_.remove_prefix(2);
        return code;
    }

    /// A byte that starts no character of UTF-8 is taken as Latin-1.
    std::uint32_t next_narrow() {
        const auto continues = [this](std::size_t index) { return index < rest_.size() && at(index) >> 6U == 2; };
        std::uint32_t code = at(0);
        std::size_t length = 1;
        if (code >> 5U == 6 && continues(1)) {
            code = (code & 0x1FU) << 6U | (at(1) & 0x3FU);
            length = 2;
        } else if (code >> 4U == 14 && continues(1) && continues(2)) {
            code = (code & 0x0FU) << 12U | (at(1) & 0x3FU) << 6U | (at(2) & 0x3FU);
            length = 3;
        }
        rest_.remove_prefix(length);
        return code;
    }

    std::string_view rest_;
    Encoding encoding_;
};

/// The file as ASCII: itself if it is that already, and otherwise a copy in `storage`.
inline Result<std::string_view> as_ascii(std::span<const std::byte> bytes, const Limits& limits,
                                         Buffer<char>& storage) {
    const std::string_view raw = as_text(bytes);
    std::uint8_t unusual = 0;
    for (const char letter : raw) {
        unusual |= static_cast<std::uint8_t>(static_cast<std::int8_t>(letter) <= 0 || letter == 0x1A);
    }
    if (unusual == 0) {
        return raw;
    }
    ELEVATION_TRY(admit_bytes(limits, raw.size()));
    ELEVATION_TRY(storage.resize(raw.size()));
    std::size_t length = 0;
    for (Letters letters{bytes}; !letters.done();) {
        storage[length++] = letters.next();
    }
    return std::string_view{storage.data(), length};
}

/// Cuts ASCII into words. Spaces, semicolons and double quotes part them, and `#` starts a comment.
class Scanner {
public:
    explicit Scanner(std::string_view whole) : whole_(whole) {}

    void part_at_commas() { commas_part_ = true; }

    [[nodiscard]] std::string_view rest() const { return whole_.substr(at_); }
    void advance(std::size_t count) { at_ += count; }

    /// From 1. It counts from the start, so it is for messages only.
    [[nodiscard]] std::size_t line() const {
        std::size_t number = 1;
        for (std::size_t i = 0; i < at_; ++i) {
            if (whole_[i] == '\r' ? whole_.substr(i + 1, 1) != "\n" : whole_[i] == '\n') {
                ++number;
            }
        }
        return number;
    }

    void skip_line() {
        while (at_ < whole_.size() && !is_line_end(whole_[at_])) {
            ++at_;
        }
    }

    /// Moves to the next word. A comma that no digit follows is never part of one.
    void skip_gap() {
        while (at_ < whole_.size()) {
            if (whole_[at_] == '#') {
                skip_line();
            } else if (parts(at_)) {
                ++at_;
            } else {
                return;
            }
        }
    }

    /// Empty at the end.
    std::string_view word() {
        skip_gap();
        const std::size_t start = at_;
        while (at_ < whole_.size() && (is_digit(whole_[at_]) || !parts(at_))) {
            ++at_;
        }
        return {whole_.data() + start, at_ - start};
    }

    /// The words that are left, which this does not use up.
    [[nodiscard]] std::uint64_t count_words() const {
        Scanner ahead = *this;
        std::uint64_t count = 0;
        while (!ahead.word().empty()) {
            ++count;
        }
        return count;
    }

private:
    [[nodiscard]] bool parts(std::size_t index) const {
        const char letter = whole_[index];
        if (letter == ',') {
            return commas_part_ || index + 1 == whole_.size() || !is_digit(whole_[index + 1]);
        }
        return is_space(letter) || letter == ';' || letter == '"' || letter == '#';
    }

    std::string_view whole_;
    std::size_t at_ = 0;
    bool commas_part_ = false;
};

template <class... Parts>
[[nodiscard]] Error fault_at(const Scanner& scanner, const Parts&... parts) {
    return Error{ErrorCode::corrupt, "line ", scanner.line(), ": ", parts...};
}

[[nodiscard]] inline Error miscounted(std::uint64_t found, Size size) {
    return Error{ErrorCode::corrupt, "it holds ", found, " values, and its header promises ", size, " = ", size.area()};
}

} // namespace text
} // namespace elevation::detail::inline ELEVATION_ISA
