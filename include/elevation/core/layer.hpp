#pragma once

#include <elevation/core/buffer.hpp>
#include <elevation/core/grid.hpp>

namespace elevation {

/// A grid that owns its memory. It converts to `Grid`. A default layer is absent, and holds no memory.
template <class T, class At = Tile>
class Layer {
public:
    Layer() = default;

    /// `size` counts values, so a layer of corners takes `tiles.corners()`.
    [[nodiscard]] static Result<Layer> create(Size size, T fill = T{}, Allocator allocator = {}) {
        if (size.empty()) {
            return Error{ErrorCode::invalid_argument, "a layer of ", size, " has no cells"};
        }
        if (size.width > max_side + 1 || size.height > max_side + 1) {
            return Error{ErrorCode::too_large, "a layer of ", size, " is over ", max_side, " tiles a side"};
        }
        Layer layer;
        layer.cells_ = Buffer<T>{allocator};
        layer.size_ = size;
        ELEVATION_TRY(layer.cells_.resize(size.area(), fill));
        return layer;
    }

    /// A copy of `source`; absent if that is.
    [[nodiscard]] static Result<Layer> copy_of(Grid<const T, At> source, Allocator allocator = {}) {
        Layer layer;
        layer.cells_ = Buffer<T>{allocator};
        layer.size_ = source.size();
        ELEVATION_TRY(layer.cells_.reserve(source.size().area()));
        for (std::int32_t y = 0; y < source.height(); ++y) {
            ELEVATION_TRY(layer.cells_.append({source.row(y), static_cast<std::size_t>(source.width())}));
        }
        return layer;
    }

    [[nodiscard]] Grid<T, At> grid() { return {cells_.data(), size_}; }
    [[nodiscard]] Grid<const T, At> grid() const { return {cells_.data(), size_}; }
    operator Grid<T, At>() { return grid(); }
    operator Grid<const T, At>() const { return grid(); }

    [[nodiscard]] bool empty() const { return cells_.empty(); }
    [[nodiscard]] Size size() const { return empty() ? Size{} : size_; }

    /// Every value, the south row first.
    [[nodiscard]] std::span<T> cells() { return {cells_.data(), cells_.size()}; }
    [[nodiscard]] std::span<const T> cells() const { return {cells_.data(), cells_.size()}; }

    /// Unchecked access.
    [[nodiscard]] T& operator[](At at) { return cells_.data()[std::ptrdiff_t{at.y} * size_.width + at.x]; }
    [[nodiscard]] const T& operator[](At at) const { return cells_.data()[std::ptrdiff_t{at.y} * size_.width + at.x]; }

private:
    Buffer<T> cells_;
    Size size_{};
};

template <class T>
using CornerLayer = Layer<T, Corner>;

namespace detail {

template <class T, class At>
Status copy_into(Layer<T, At>& to, std::type_identity_t<Grid<const T, At>> from, Allocator allocator) {
    return assign(to, Layer<T, At>::copy_of(from, allocator));
}

template <class T>
Status copy_into(Buffer<T>& to, const Buffer<T>& from, Allocator allocator) {
    to = Buffer<T>{allocator};
    return to.assign(from);
}

} // namespace detail
} // namespace elevation
