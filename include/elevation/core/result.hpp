#pragma once

#include <elevation/core/error.hpp>

#if defined(Status)
#error "Status is a macro, as Xlib makes it: #undef Status after the X11 headers, or include them after all of ours"
#endif

namespace elevation {
namespace detail {

template <class T>
inline constexpr bool is_yes_or_no = std::is_same_v<T, bool>;

template <class T>
inline constexpr bool is_yes_or_no<std::optional<T>> = true;

} // namespace detail

/// A value, or the error that stood in its way. Test it before reaching for either.
template <class T>
class [[nodiscard]] Result {
public:
    Result(const T& value) : value_(value), ok_(true) {}
    Result(T&& value) : value_(std::move(value)), ok_(true) {}
    Result(const Error& error) : error_(error), ok_(false) {}

    Result(const Result& other) requires std::is_copy_constructible_v<T> : ok_(other.ok_) { adopt(other); }
    Result(Result&& other) noexcept : ok_(other.ok_) { adopt(std::move(other)); }

    Result& operator=(Result other) noexcept {
        destroy();
        ok_ = other.ok_;
        adopt(std::move(other));
        return *this;
    }

    ~Result() { destroy(); }

    [[nodiscard]] bool ok() const { return ok_; }

    /// `ok()`. A result of a `bool` or an optional lacks it, since `if (result)` would read as a test of the value.
    explicit operator bool() const requires(!detail::is_yes_or_no<T>) { return ok_; }

    [[nodiscard]] const Error& error() const { return error_; }

    [[nodiscard]] T& operator*() & { return value_; }
    [[nodiscard]] const T& operator*() const& { return value_; }
    [[nodiscard]] T&& operator*() && { return std::move(value_); }
    [[nodiscard]] T* operator->() { return &value_; }
    [[nodiscard]] const T* operator->() const { return &value_; }

private:
    template <class Other>
    void adopt(Other&& other) {
        if (ok_) {
            ::new (static_cast<void*>(&value_)) T(std::forward<Other>(other).value_);
        } else {
            ::new (static_cast<void*>(&error_)) Error(other.error_);
        }
    }

    void destroy() {
        if (ok_) {
            value_.~T();
        }
    }

    union {
        T value_;
        Error error_;
    };
    bool ok_;
};

/// Success, which `{}` makes, or an error.
class [[nodiscard]] Status {
public:
    // Not defaulted: `return {};` would then clear the whole message on every success.
    ELEVATION_INLINE Status() {} // NOLINT(modernize-use-equals-default)
    Status(const Error& error) : error_(error), ok_(false) {}

    [[nodiscard]] ELEVATION_INLINE bool ok() const { return ok_; }
    ELEVATION_INLINE explicit operator bool() const { return ok_; }
    [[nodiscard]] const Error& error() const { return error_; }

private:
    union {
        Error error_;
    };
    bool ok_ = true;
};

/// Moves a result's value into `target`, or passes its error on: `ELEVATION_TRY(assign(map, generate(options)))`.
template <class T>
Status assign(T& target, Result<T>&& result) {
    if (!result.ok()) {
        return result.error();
    }
    target = *std::move(result);
    return {};
}

} // namespace elevation

/// Returns the error of a failed `Status` or `Result` from the enclosing function.
#define ELEVATION_TRY(...)                                                                                             \
    do {                                                                                                               \
        if (const auto& elevation_outcome = (__VA_ARGS__); !elevation_outcome.ok()) {                                  \
            return elevation_outcome.error();                                                                          \
        }                                                                                                              \
    } while (false)
