#pragma once

// The library returns its errors. The programs built on it have one thing to do with them, which is to stop, so they
// turn them into exceptions here and catch those in main.

#include <elevation/core/result.hpp>

#include <stdexcept>

namespace elevation::program {

/// The value of a call that must succeed.
template <class T>
T must(Result<T> result) {
    if (!result.ok()) {
        throw std::runtime_error{result.error().message()};
    }
    return *std::move(result);
}

inline void must(const Status& status) {
    if (!status) {
        throw std::runtime_error{status.error().message()};
    }
}

} // namespace elevation::program
