#pragma once

#include <elevation/core/error.hpp>
#include <elevation/detail/base/std_impl.hpp>

namespace elevation {

ELEVATION_API void Error::append(std::string_view text) {
    constexpr std::size_t capacity = 255;
    constexpr std::string_view gap = "...";
    const auto continues_a_character = [this](std::size_t at) {
        return (static_cast<std::uint8_t>(text_[at]) & 0xC0U) == 0x80U;
    };
    for (const char letter : text) {
        if (length_ == capacity) {
            std::size_t cut = 60;
            while (cut > 56 && (continues_a_character(cut) || text_[cut - 1] == '.')) {
                --cut;
            }
            std::size_t resume = cut + gap.size() + 1;
            while (resume < 68 && continues_a_character(resume)) {
                ++resume;
            }
            std::memcpy(&text_[cut], gap.data(), gap.size());
            std::memmove(&text_[cut + gap.size()], &text_[resume], capacity - resume);
            length_ = static_cast<std::uint8_t>(capacity - (resume - cut - gap.size()));
        }
        // Messages quote users' text, and must stay one line that is safe to print.
        const auto byte = static_cast<std::uint8_t>(letter);
        text_[length_++] = byte < 0x20 || byte == 0x7F ? '?' : letter;
    }
    text_[length_] = '\0';
}

ELEVATION_API void Error::append(double number) {
    std::array<char, 32> digits{};
    if (std::snprintf(digits.data(), digits.size(), "%.7g", number) > 0) {
        append(digits.data());
    }
}

ELEVATION_API void Error::append_integer(std::uint64_t bits, bool is_signed) {
    std::array<char, 24> digits{};
    char* const last = digits.data() + digits.size() - 1;
    if (is_signed) {
        std::to_chars(digits.data(), last, static_cast<std::int64_t>(bits));
    } else {
        std::to_chars(digits.data(), last, bits);
    }
    append(digits.data());
}

ELEVATION_API void Error::append(Tile tile) { append(Error{code_, "(", tile.x, ", ", tile.y, ")"}.message()); }

ELEVATION_API void Error::append(Size size) { append(Error{code_, size.width, " x ", size.height}.message()); }

ELEVATION_API void Error::append(Rect area) {
    append(Error{code_, "[", area.x0, ", ", area.x1, ") x [", area.y0, ", ", area.y1, ")"}.message());
}

} // namespace elevation
