#include "cli/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

namespace elevation::cli {
namespace {

[[noreturn]] void reject(const std::string& text, const std::string& expected) {
    throw std::runtime_error{fmt::format("'{}' is not {}", text, expected)};
}

template <class Whole>
bool read_whole(std::string_view text, Whole& out) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    const std::from_chars_result read = std::from_chars(text.data(), text.data() + text.size(), out);
    return read.ec == std::errc{} && read.ptr == text.data() + text.size();
}

template <class Whole>
void parse_whole(const std::string& text, Whole& out) {
    if (!read_whole(text, out)) {
        reject(text, fmt::format("a whole number from {} to {}", std::numeric_limits<Whole>::min(),
                                 std::numeric_limits<Whole>::max()));
    }
}

bool read_pair(std::string_view text, std::string_view separators, std::int32_t& first, std::int32_t& second) {
    const std::size_t at = text.find_first_of(separators);
    return at != std::string_view::npos && read_whole(text.substr(0, at), first) &&
           read_whole(text.substr(at + 1), second);
}

} // namespace

void parse(const std::string& text, std::string& out) { out = text; }
void parse(const std::string& text, std::int32_t& out) { parse_whole(text, out); }
void parse(const std::string& text, std::uint32_t& out) { parse_whole(text, out); }
void parse(const std::string& text, std::int64_t& out) { parse_whole(text, out); }
void parse(const std::string& text, std::uint64_t& out) { parse_whole(text, out); }

void parse(const std::string& text, double& out) {
    char* end = nullptr;
    out = std::strtod(text.c_str(), &end);
    if (text.empty() || end != text.c_str() + text.size() || !std::isfinite(out)) {
        reject(text, "a finite number");
    }
}

void parse(const std::string& text, float& out) {
    double wide = 0;
    parse(text, wide);
    if (std::abs(wide) > std::numeric_limits<float>::max()) {
        reject(text, "within the range of a float");
    }
    out = static_cast<float>(wide);
}

void parse(const std::string& text, Size& out) {
    if (read_whole(text, out.width)) {
        out.height = out.width;
    } else if (!read_pair(text, "xX", out.width, out.height)) {
        reject(text, "a size such as 128x96");
    }
}

void parse(const std::string& text, Tile& out) {
    if (!read_pair(text, ",", out.x, out.y)) {
        reject(text, "a tile such as 10,4");
    }
}

void parse(const std::string& text, Rect& out) {
    const std::string_view whole = text;
    const std::size_t at = whole.rfind(',');
    Tile first;
    Size size;
    if (!read_pair(whole.substr(0, at), ",", first.x, first.y) ||
        !read_pair(whole.substr(at + 1), "xX", size.width, size.height)) {
        reject(text, "an area such as 10,4,64x32");
    }
    out = Rect::at(first, size);
}

void parse(const std::string& text, Trip& out) {
    const std::string_view whole = text;
    const std::size_t middle = whole.find(',', whole.find(',') + 1);
    if (middle == std::string_view::npos || !read_pair(whole.substr(0, middle), ",", out.start.x, out.start.y) ||
        !read_pair(whole.substr(middle + 1), ",", out.goal.x, out.goal.y)) {
        reject(text, "a trip such as 10,4,40,12");
    }
}

std::string snake_case(std::string name) {
    std::replace(name.begin(), name.end(), '-', '_');
    return name;
}

} // namespace elevation::cli
