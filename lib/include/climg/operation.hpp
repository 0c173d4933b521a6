#pragma once

#include <climg/export.hpp>
#include <climg/image.hpp>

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

    explicit Operation(std::shared_ptr<const engine::Recipe> recipe);

    /// What the operation would give for this input, without a device or pixels.
    /// Throws InvalidArgument wherever a run would.
    [[nodiscard]] ImageInfo output(const ImageInfo& input) const;
    [[nodiscard]] ImageInfo output(const std::vector<ImageInfo>& inputs) const;

    /// For the library's own use.
    [[nodiscard]] const engine::Recipe& recipe() const { return *recipe_; }

private:
    std::shared_ptr<const engine::Recipe> recipe_;
};

/// A pipeline. It equals running `first` and then `second`, rounding included, but what passes
/// between them stays on the device, a tile at a time. If `second` takes several images, the
/// others follow those of `first`.
CLIMG_API Operation operator|(const Operation& first, const Operation& second);

} // namespace climg
