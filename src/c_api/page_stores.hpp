#pragma once

// The two stores that only C needs. Each serves as both `PageStorage` and `CoarseStorage`: level 0 is the pages.

#include <elevation/world/page_key.hpp>

#include "bridge.hpp"

#include <algorithm>

namespace elevation::c {

/// What a function of the caller's returned. `about` begins the message.
template <class... Parts>
Status status_of_callback(ElvStatus status, const Parts&... about) {
    if (status == ELV_OK) {
        return {};
    }
    const bool is_known = status >= ELV_INVALID_ARGUMENT && status <= ELV_BUSY;
    return Error{is_known ? static_cast<ErrorCode>(status) : ErrorCode::io, about..., " returned status ", status};
}

struct CallbackStore {
    ElvPageCallbacks calls{};
    Buffer<std::byte> last_read{}; ///< With room for any page.

    [[nodiscard]] bool contains(PageKey key, std::int32_t level = 0) const {
        return calls.contains(calls.user, key.bits(), level) != 0;
    }

    Result<std::span<const std::byte>> read(PageKey key, std::int32_t level = 0) {
        std::size_t count = 0;
        ELEVATION_TRY(
            about(key, "read", calls.read(calls.user, key.bits(), level, last_read.data(), last_read.size(), &count)));
        if (count > last_read.size()) {
            return detail::page_error(ErrorCode::unsupported, key, " has ", count, " bytes, and this version reads ",
                                      last_read.size(), " at most");
        }
        return std::span<const std::byte>{last_read.data(), count};
    }

    [[nodiscard]] Status write(PageKey key, std::int32_t level, std::span<const std::byte> bytes) const {
        return about(key, "write", calls.write(calls.user, key.bits(), level, bytes.data(), bytes.size()));
    }

    [[nodiscard]] Status write(PageKey key, std::span<const std::byte> bytes) const { return write(key, 0, bytes); }

    [[nodiscard]] Status erase(PageKey key, std::int32_t level = 0) const {
        return about(key, "erase", calls.erase(calls.user, key.bits(), level));
    }

    [[nodiscard]] Status commit() const { return status_of_callback(calls.commit(calls.user), "the storage's commit"); }

private:
    static Status about(PageKey key, const char* call, ElvStatus status) {
        return status_of_callback(status, "page ", Tile{key.x(), key.y()}, " of map ", key.map(), ": the storage's ",
                                  call);
    }
};

class MemoryStore {
public:
    explicit MemoryStore(Allocator allocator) : entries_(allocator) {}
    MemoryStore(const MemoryStore&) = delete;
    MemoryStore(MemoryStore&&) = default;
    MemoryStore& operator=(const MemoryStore&) = delete;
    MemoryStore& operator=(MemoryStore&&) = delete;

    ~MemoryStore() {
        for (const Entry& entry : entries_) {
            release(entry);
        }
    }

    [[nodiscard]] bool contains(PageKey key, std::int32_t level = 0) const {
        const std::size_t at = place_of(key, level);
        return at < entries_.size() && entries_[at].name == name_of(key, level);
    }

    [[nodiscard]] Result<std::span<const std::byte>> read(PageKey key, std::int32_t level = 0) const {
        if (!contains(key, level)) {
            return detail::page_error(ErrorCode::not_found, key, " is not stored");
        }
        return std::span<const std::byte>{entries_[place_of(key, level)].bytes};
    }

    /// `bytes` is not empty.
    Status write(PageKey key, std::int32_t level, std::span<const std::byte> bytes) {
        const std::size_t at = place_of(key, level);
        const bool replaces = contains(key, level);
        if (!replaces || entries_[at].bytes.size() != bytes.size()) {
            void* const memory = detail::acquire(entries_.allocator(), bytes.size());
            if (memory == nullptr) {
                return detail::page_error(ErrorCode::out_of_memory, key, ": no memory for ", bytes.size(), " bytes");
            }
            const Entry entry{name_of(key, level), {static_cast<std::byte*>(memory), bytes.size()}};
            if (replaces) {
                release(std::exchange(entries_[at], entry));
            } else if (const Status added = entries_.push_back(entry); added) {
                std::rotate(entries_.begin() + at, entries_.end() - 1, entries_.end());
            } else {
                release(entry);
                return added;
            }
        }
        std::memmove(entries_[at].bytes.data(), bytes.data(), bytes.size());
        return {};
    }

    Status write(PageKey key, std::span<const std::byte> bytes) { return write(key, 0, bytes); }

    Status erase(PageKey key, std::int32_t level = 0) {
        if (contains(key, level)) {
            Entry* const entry = &entries_[place_of(key, level)];
            release(*entry);
            std::copy(entry + 1, entries_.end(), entry);
            entries_.pop_back();
        }
        return {};
    }

    static Status commit() { return {}; }

    [[nodiscard]] Result<Buffer<PageKey>> pages(std::int32_t level, Allocator allocator) const {
        Buffer<PageKey> keys{allocator};
        constexpr PageKey first = PageKey::from_bits(0);
        const std::size_t end = place_of(first, level + 1);
        for (std::size_t at = place_of(first, level); at < end; ++at) {
            ELEVATION_TRY(keys.push_back(PageKey::from_bits(static_cast<std::uint32_t>(entries_[at].name))));
        }
        return keys;
    }

private:
    struct Entry {
        std::uint64_t name;
        std::span<std::byte> bytes;
    };

    static std::uint64_t name_of(PageKey key, std::int32_t level) {
        return static_cast<std::uint64_t>(level) << 32U | key.bits();
    }

    /// Where an entry is, or would go.
    [[nodiscard]] std::size_t place_of(PageKey key, std::int32_t level) const {
        const auto is_before = [name = name_of(key, level)](const Entry& entry) { return entry.name < name; };
        return static_cast<std::size_t>(std::partition_point(entries_.begin(), entries_.end(), is_before) -
                                        entries_.begin());
    }

    void release(const Entry& entry) const {
        detail::release(entries_.allocator(), entry.bytes.data(), entry.bytes.size());
    }

    Buffer<Entry> entries_; ///< In order of name.
};

} // namespace elevation::c
