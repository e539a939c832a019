#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace elevation::cli {

/// Throws if `output` is named as a file of some format outside `extensions`, which would mislead or destroy a map.
/// A name of no known format, such as that of a pipe, passes.
void require_format(const std::string& output, std::initializer_list<std::string_view> extensions);

/// Throws if writing `output` would replace the map that it is made from.
void require_another_file(const std::string& output, const std::string& map);

} // namespace elevation::cli
