#pragma once

#include <climg/export.hpp>
#include <climg/image.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace climg {

namespace engine {
class Recipe;
}

/// Any operation or pipeline. TopHat, Zoom and the rest convert to it, and Context::run runs it.
class CLIMG_API Operation {
public:
    /// The operation that returns its input.
    Operation();

    /// How many images a run takes. Some operations, such as Measure, can do without the last.
    [[nodiscard]] std::size_t arity() const;

    /// Whether the result is a Table, from Context::measure, and not an image.
    [[nodiscard]] bool gives_table() const;

    /// The image that the operation would give for this input, without a device or pixels.
    /// Throws InvalidArgument wherever a run would, except for what only the pixels can show.
    [[nodiscard]] ImageInfo output(const ImageInfo& input) const;
    [[nodiscard]] ImageInfo output(const std::vector<ImageInfo>& inputs) const;

private:
    friend engine::Recipe;
    explicit Operation(std::shared_ptr<const engine::Recipe> recipe);

    std::shared_ptr<const engine::Recipe> recipe_;
};

/// A pipeline. It equals running `first` and then `second`, rounding included, but what passes
/// between them stays on the device, a tile at a time. If `second` takes several images, the
/// others follow those of `first`. Throws InvalidArgument if `first` gives a table.
CLIMG_API Operation operator|(const Operation& first, const Operation& second);

} // namespace climg
