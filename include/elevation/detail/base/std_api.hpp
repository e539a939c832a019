#pragma once

// The standard headers that public declarations may use.

#include <elevation/detail/base/std_basic.hpp>

#include <elevation/detail/base/hide_macros.hpp>

#include <array>
#include <bit>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <elevation/detail/base/restore_macros.hpp>
