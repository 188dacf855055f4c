#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace kineo {

/// An immutable, reference-counted array. Assets are made of these, so they are cheap to copy and safe to read from any
/// thread.
template <class T>
class SharedArray {
public:
    using value_type = T;

    SharedArray() = default;
    /// Takes ownership of `values`.
    SharedArray(std::vector<T> values) {
        auto owner = std::make_shared<const std::vector<T>>(std::move(values));
        view_ = *owner;
        owner_ = std::move(owner);
    }
    /// References `values` without copying, and keeps `owner` alive. If `owner` is null, `values` must outlive every
    /// copy of the array.
    SharedArray(std::span<const T> values, std::shared_ptr<const void> owner)
        : view_(values), owner_(std::move(owner)) {}

    /// Returns the object that keeps the elements alive, which may be null.
    const std::shared_ptr<const void>& get_owner() const { return owner_; }
    const T* data() const { return view_.data(); }
    size_t size() const { return view_.size(); }
    bool empty() const { return view_.empty(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    const T& operator[](size_t index) const {
        assert(index < size());
        return view_[index];
    }

private:
    std::span<const T> view_;
    std::shared_ptr<const void> owner_;
};

}  // namespace kineo
