#pragma once

#include <elevation/detail/base/bytes.hpp>

namespace elevation::detail {

/// XXH64 with seed 0 (Yann Collet's specification), fed in pieces of any size. Checksums and state hashes use it.
class Digest {
public:
    void add(std::span<const std::byte> bytes) {
        const std::size_t held = length_ % stripe;
        length_ += bytes.size();
        if (held != 0) {
            const std::size_t taken = smaller(stripe - held, bytes.size());
            std::copy_n(bytes.data(), taken, pending_.data() + held);
            if (held + taken < stripe) {
                return;
            }
            consume(pending_);
            bytes = bytes.subspan(taken);
        }
        const std::size_t whole = bytes.size() / stripe * stripe;
        consume(bytes.first(whole));
        std::copy_n(bytes.data() + whole, bytes.size() - whole, pending_.data());
    }

    /// Adds the number's little-endian bytes.
    template <Number T>
    void add_number(T value) {
        std::array<std::byte, sizeof(T)> bytes{};
        write_number(bytes.data(), value);
        add(bytes);
    }

    [[nodiscard]] std::uint64_t value() const {
        std::uint64_t hash = prime5;
        if (length_ >= stripe) {
            hash = std::rotl(sums_[0], 1) + std::rotl(sums_[1], 7) + std::rotl(sums_[2], 12) + std::rotl(sums_[3], 18);
            for (const std::uint64_t sum : sums_) {
                hash = (hash ^ fold(0, sum)) * prime1 + prime4;
            }
        }
        hash += length_;
        const std::byte* at = pending_.data();
        const std::byte* const end = at + length_ % stripe;
        for (; end - at >= 8; at += 8) {
            hash = std::rotl(hash ^ fold(0, read_number<std::uint64_t>(at)), 27) * prime1 + prime4;
        }
        for (; end - at >= 4; at += 4) {
            hash = std::rotl(hash ^ (read_number<std::uint32_t>(at) * prime1), 23) * prime2 + prime3;
        }
        for (; at != end; ++at) {
            hash = std::rotl(hash ^ (read_number<std::uint8_t>(at) * prime5), 11) * prime1;
        }
        hash = (hash ^ (hash >> 33U)) * prime2;
        hash = (hash ^ (hash >> 29U)) * prime3;
        return hash ^ (hash >> 32U);
    }

    [[nodiscard]] static std::uint64_t of(std::span<const std::byte> bytes) {
        Digest digest;
        digest.add(bytes);
        return digest.value();
    }

private:
    static constexpr std::size_t stripe = 32;
    static constexpr std::uint64_t prime1 = 0x9E3779B185EBCA87U;
    static constexpr std::uint64_t prime2 = 0xC2B2AE3D27D4EB4FU;
    static constexpr std::uint64_t prime3 = 0x165667B19E3779F9U;
    static constexpr std::uint64_t prime4 = 0x85EBCA77C2B2AE63U;
    static constexpr std::uint64_t prime5 = 0x27D4EB2F165667C5U;

    static std::uint64_t fold(std::uint64_t sum, std::uint64_t word) {
        return std::rotl(sum + word * prime2, 31) * prime1;
    }

    void consume(std::span<const std::byte> stripes) {
        std::array<std::uint64_t, 4> sums = sums_;
        for (std::size_t at = 0; at < stripes.size(); at += stripe) {
            const std::byte* const words = stripes.data() + at;
            sums = {fold(sums[0], read_number<std::uint64_t>(words)),
                    fold(sums[1], read_number<std::uint64_t>(words + 8)),
                    fold(sums[2], read_number<std::uint64_t>(words + 16)),
                    fold(sums[3], read_number<std::uint64_t>(words + 24))};
        }
        sums_ = sums;
    }

    std::array<std::uint64_t, 4> sums_{prime1 + prime2, prime2, 0, 0 - prime1};
    std::array<std::byte, stripe> pending_{};
    std::uint64_t length_ = 0;
};

} // namespace elevation::detail
