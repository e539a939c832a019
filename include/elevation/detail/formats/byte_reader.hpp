#pragma once

#include <elevation/detail/base/bytes.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

[[nodiscard]] inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Walks through a file. Past the end it gives zeros and empty spans and remembers, so a reader checks once.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    [[nodiscard]] bool overran() const { return overran_; }
    [[nodiscard]] std::span<const std::byte> rest() const { return rest_; }

    std::span<const std::byte> bytes(std::uint64_t count) {
        if (count > rest_.size()) {
            overran_ = true;
            rest_ = {};
            return {};
        }
        const std::span<const std::byte> taken = rest_.first(static_cast<std::size_t>(count));
        rest_ = rest_.subspan(taken.size());
        return taken;
    }

    /// Passes over `count` texts that each end in a zero.
    void skip_texts(std::int32_t count) {
        for (; count > 0; --count) {
            bytes(std::uint64_t{smaller(as_text(rest_).find('\0'), rest_.size())} + 1);
        }
    }

    /// Little-endian.
    template <Number T>
    T binary() {
        const std::span<const std::byte> taken = bytes(sizeof(T));
        return taken.empty() ? T{} : read_number<T>(taken.data());
    }

private:
    std::span<const std::byte> rest_;
    bool overran_ = false;
};

} // namespace elevation::detail::inline ELEVATION_ISA
