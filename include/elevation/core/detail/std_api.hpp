#pragma once

// The standard headers that public declarations may use.

#include <elevation/core/detail/std_basic.hpp>

#include <elevation/core/detail/hide_macros.hpp>

#include <array>
#include <bit>
#include <initializer_list>
#include <new>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <elevation/core/detail/restore_macros.hpp>
