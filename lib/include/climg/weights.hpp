#pragma once

#include <climg/export.hpp>
#include <climg/image.hpp>

#include <initializer_list>
#include <memory>
#include <span>
#include <vector>

namespace climg {

/// A small plane or volume of numbers, such as the kernel of a convolution. Its centre is at index
/// size / 2. Copies share their numbers, which never change.
///
///     Weights{{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}
///     Weights(read_tiff("psf.tif"))
class CLIMG_API Weights {
public:
    static constexpr Index max_count = Index{1} << 22;

    /// A single 1.
    Weights();

    /// These throw InvalidArgument if there are no numbers or more than `max_count`, or if one is
    /// not finite. Rows must have one length, and an image must have one frame and channel.
    Weights(std::initializer_list<std::initializer_list<double>> rows);
    explicit Weights(const ConstImageView& pixels);

    [[nodiscard]] const Shape& shape() const { return shape_; }
    /// With x fastest.
    [[nodiscard]] std::span<const double> values() const { return *values_; }

private:
    Shape shape_;
    std::shared_ptr<const std::vector<double>> values_;
};

} // namespace climg
