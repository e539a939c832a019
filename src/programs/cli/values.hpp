#pragma once

// Values as they are typed on a command line. Each `parse` throws a std::runtime_error that says what it expected.

#include <elevation/core/coordinates.hpp>

#include <optional>
#include <string>
#include <vector>

namespace elevation::cli {

struct Trip {
    Tile start{};
    Tile goal{};
};

void parse(const std::string& text, std::string& out);
void parse(const std::string& text, std::int32_t& out);
void parse(const std::string& text, std::uint32_t& out);
void parse(const std::string& text, std::int64_t& out);
void parse(const std::string& text, std::uint64_t& out);
void parse(const std::string& text, double& out); ///< Finite.
void parse(const std::string& text, float& out);
void parse(const std::string& text, Size& out); ///< WxH, or one number for a square.
void parse(const std::string& text, Tile& out); ///< X,Y.
void parse(const std::string& text, Rect& out); ///< X,Y,WxH.
void parse(const std::string& text, Trip& out); ///< X0,Y0,X1,Y1.

/// With `_` for each `-`, since a name may be typed with either.
[[nodiscard]] std::string snake_case(std::string name);

template <class T>
void parse(const std::string& text, std::optional<T>& out) {
    parse(text, out.emplace());
}

/// Adds one more.
template <class T>
void parse(const std::string& text, std::vector<T>& out) {
    parse(text, out.emplace_back());
}

} // namespace elevation::cli
