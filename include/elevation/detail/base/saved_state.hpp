#pragma once

// The envelope of a saved fog or spread: a signature, a version, the map's size, the body, and XXH64 of all those.

#include <elevation/core/buffer.hpp>
#include <elevation/detail/base/digest.hpp>

namespace elevation::detail::inline ELEVATION_ISA {

inline constexpr std::uint32_t saved_state_version = 1;

/// The first failure sticks, and `finish` reports it.
class StateWriter {
public:
    StateWriter(std::string_view signature, Size size, Allocator allocator) : bytes_(allocator) {
        status_ = bytes_.append(std::as_bytes(std::span{signature.data(), signature.size()}));
        put(saved_state_version, size.width, size.height);
    }

    template <Integer... Numbers>
    void put(Numbers... numbers) {
        (put_one(numbers), ...);
    }

    Result<Buffer<std::byte>> finish() {
        put(Digest::of(bytes_));
        ELEVATION_TRY(status_);
        return std::move(bytes_);
    }

private:
    template <Integer Whole>
    void put_one(Whole number) {
        std::array<std::byte, sizeof(Whole)> ordered{};
        write_number(ordered.data(), number);
        if (status_) {
            status_ = bytes_.append(ordered);
        }
    }

    Buffer<std::byte> bytes_;
    Status status_;
};

/// Reads past the end give 0, and fail the next `require_remaining`.
class StateReader {
public:
    /// Checks the envelope, and leaves the body to be read. `what` names the kind of state in an error.
    static Result<StateReader> open(std::span<const std::byte> bytes, std::string_view signature, const char* what,
                                    Size size) {
        if (bytes.size() < signature.size() || std::memcmp(bytes.data(), signature.data(), signature.size()) != 0) {
            return Error{ErrorCode::corrupt, "this is not a saved ", what, ": it does not begin with ", signature};
        }
        constexpr std::size_t checksum_bytes = 8;
        if (bytes.size() < signature.size() + 12 + checksum_bytes) {
            return Error{ErrorCode::corrupt, "the saved ", what, " is cut short, at ", bytes.size(), " bytes"};
        }
        const std::span<const std::byte> covered = bytes.first(bytes.size() - checksum_bytes);
        if (Digest::of(covered) != read_number<std::uint64_t>(covered.data() + covered.size())) {
            return Error{ErrorCode::corrupt, "the saved ", what, " is damaged or cut short: its checksum is wrong"};
        }
        StateReader reader{covered.subspan(signature.size())};
        std::uint32_t version = 0;
        Size saved{};
        reader.get(version, saved.width, saved.height);
        if (version != saved_state_version) {
            return Error{ErrorCode::unsupported,      "the saved ",       what, " has version ", version,
                         ", and this release reads ", saved_state_version};
        }
        if (saved != size) {
            return Error{ErrorCode::size_mismatch, "the saved ", what, " is of a map of ", saved, ", not ", size};
        }
        return reader;
    }

    template <Integer... Numbers>
    void get(Numbers&... numbers) {
        (get_one(numbers), ...);
    }

    [[nodiscard]] Status require_remaining(std::uint64_t expected) const {
        if (overran_ || rest_.size() != expected) {
            return Error{ErrorCode::corrupt, "its length does not match its counts"};
        }
        return {};
    }

private:
    explicit StateReader(std::span<const std::byte> body) : rest_(body) {}

    template <Integer Whole>
    void get_one(Whole& number) {
        overran_ |= rest_.size() < sizeof(Whole);
        number = overran_ ? Whole{0} : read_number<Whole>(rest_.data());
        rest_ = rest_.subspan(overran_ ? 0 : sizeof(Whole));
    }

    std::span<const std::byte> rest_;
    bool overran_ = false;
};

/// A value that a call would refuse is, in saved state, damage.
inline Error as_damage(const Error& error, const char* what) {
    const bool is_damage = error.code() == ErrorCode::invalid_argument || error.code() == ErrorCode::corrupt;
    return is_damage ? Error{ErrorCode::corrupt, "the saved ", what, " is invalid: ", error.message()} : error;
}

} // namespace elevation::detail::inline ELEVATION_ISA
