#pragma once

#include <elevation/core/buffer.hpp>

namespace elevation::detail {

/// Values behind handles that go stale when the value is removed. A handle is a generation above a slot's number.
/// A new value takes the lowest free slot, so handles depend only on what a saved game holds.
template <class T, class Handle>
class Slots {
public:
    struct Slot {
        T value{};
        std::uint32_t generation = 0; ///< Odd while the slot is in use.

        [[nodiscard]] bool in_use() const { return generation % 2 != 0; }
    };

    Slots() = default;
    explicit Slots(Allocator allocator) : slots_(allocator) {}

    [[nodiscard]] std::span<Slot> all() { return slots_; }
    [[nodiscard]] std::span<const Slot> all() const { return slots_; }

    [[nodiscard]] const T* find(Handle handle) const {
        const std::size_t index = index_of(handle);
        const bool live = index < slots_.size() && slots_[index].in_use() && handle_of(index) == handle;
        return live ? &slots_[index].value : nullptr;
    }

    [[nodiscard]] T* find(Handle handle) { return const_cast<T*>(std::as_const(*this).find(handle)); }

    /// `what` names the values in an error.
    Result<Handle> add(const T& value, std::size_t most, const char* what) {
        while (first_free_ < slots_.size() && slots_[first_free_].in_use()) {
            ++first_free_;
        }
        if (first_free_ == most) {
            return Error{ErrorCode::too_large, "there are already ", most, " ", what, ", which is the limit"};
        }
        if (first_free_ == slots_.size()) {
            ELEVATION_TRY(slots_.push_back({}));
        }
        slots_[first_free_] = {value, slots_[first_free_].generation + 1};
        return handle_of(first_free_);
    }

    /// `slot` is one of `all()`, and in use.
    void remove(Slot& slot) {
        slot = {T{}, slot.generation + 1};
        first_free_ = smaller(first_free_, static_cast<std::size_t>(&slot - slots_.data()));
    }

    void remove(Handle live) { remove(slots_[index_of(live)]); }

    Status reserve(std::size_t count) { return slots_.reserve(count); }

    /// For restoring: the slots come back in order, as they were.
    Status append(const Slot& slot) { return slots_.push_back(slot); }

    /// For rolling back: leaves `count` slots, which the caller overwrites through `all()`.
    Status resize(std::size_t count) {
        first_free_ = 0;
        return slots_.resize(count);
    }

private:
    static std::size_t index_of(Handle handle) { return static_cast<std::uint32_t>(handle); }

    [[nodiscard]] Handle handle_of(std::size_t index) const {
        return static_cast<Handle>(std::uint64_t{slots_[index].generation} << 32U | index);
    }

    Buffer<Slot> slots_;
    std::size_t first_free_ = 0; ///< No slot before this one is free.
};

} // namespace elevation::detail
