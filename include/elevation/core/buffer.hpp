#pragma once

#include <elevation/core/allocator.hpp>
#include <elevation/core/result.hpp>

namespace elevation {

/// A growable array of plain values that takes its memory from an `Allocator`, and reports failure as an error.
/// It converts to `std::span`. It moves; `assign` copies.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T> && alignof(T) <= detail::block_alignment);

public:
    Buffer() = default;
    explicit Buffer(Allocator allocator) : allocator_(allocator) {}
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    Buffer(Buffer&& other) noexcept { swap(other); }

    Buffer& operator=(Buffer&& other) noexcept {
        Buffer taken{std::move(other)};
        swap(taken);
        return *this;
    }

    ~Buffer() { detail::release(allocator_, data_, capacity_ * sizeof(T)); }

    [[nodiscard]] T* data() { return data_; }
    [[nodiscard]] const T* data() const { return data_; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t capacity() const { return capacity_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Allocator allocator() const { return allocator_; }

    [[nodiscard]] T* begin() { return data_; }
    [[nodiscard]] T* end() { return data_ + size_; }
    [[nodiscard]] const T* begin() const { return data_; }
    [[nodiscard]] const T* end() const { return data_ + size_; }
    [[nodiscard]] T& operator[](std::size_t index) { return data_[index]; }
    [[nodiscard]] const T& operator[](std::size_t index) const { return data_[index]; }
    [[nodiscard]] T& back() { return data_[size_ - 1]; }
    [[nodiscard]] const T& back() const { return data_[size_ - 1]; }

    /// Makes room for exactly `count` values, if there is less.
    Status reserve(std::size_t count) { return count <= capacity_ ? Status{} : relocate(count, {}); }

    /// New values are `fill`.
    Status resize(std::size_t count, T fill = T{}) {
        ELEVATION_TRY(reserve(count));
        copy_value(fill, data_ + size_, count > size_ ? count - size_ : 0);
        size_ = count;
        return {};
    }

    Status push_back(T value) { return append({&value, 1}); }

    Status append(std::span<const T> values) {
        if (values.size() > capacity_ - size_) {
            return relocate(detail::larger(size_ + values.size(), capacity_ * 2), values);
        }
        copy_values(values, data_ + size_);
        size_ += values.size();
        return {};
    }

    Status assign(std::span<const T> values) {
        ELEVATION_TRY(reserve(values.size()));
        size_ = 0;
        return append(values);
    }

    /// These keep the memory.
    void truncate(std::size_t count) { size_ = detail::smaller(size_, count); }
    void pop_back() { --size_; }
    void clear() { size_ = 0; }

private:
    static void copy_value(T value, T* out, std::size_t count) {
        for (std::size_t i = 0; i < count; ++i) {
            out[i] = value;
        }
    }

    static void copy_values(std::span<const T> values, T* out) {
        for (const T& value : values) {
            *out++ = value;
        }
    }

    /// `extra` may lie in the old block, so it is copied before that is freed.
    ELEVATION_NOINLINE Status relocate(std::size_t count, std::span<const T> extra) {
        Buffer grown{allocator_};
        if (count <= SIZE_MAX / sizeof(T)) {
            grown.data_ = static_cast<T*>(detail::acquire(allocator_, count * sizeof(T)));
        }
        if (grown.data_ == nullptr) {
            return Error{ErrorCode::out_of_memory, "no memory for ", count, " values of ", sizeof(T), " bytes"};
        }
        grown.capacity_ = count;
        grown.size_ = size_ + extra.size();
        copy_values({data_, size_}, grown.data_);
        copy_values(extra, grown.data_ + size_);
        swap(grown);
        return {};
    }

    void swap(Buffer& other) noexcept {
        std::swap(allocator_, other.allocator_);
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        std::swap(capacity_, other.capacity_);
    }

    Allocator allocator_{};
    T* data_ = nullptr;
    std::size_t size_ = 0;
    std::size_t capacity_ = 0;
};

} // namespace elevation
