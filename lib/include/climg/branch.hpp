#pragma once

#include <climg/export.hpp>
#include <climg/operation.hpp>

#include <cstddef>
#include <memory>
#include <vector>

namespace climg {

namespace engine {
struct Fork;
}

/// An image within a pipeline that branches. `a | b` hands each result to one operation, while a
/// Branch can be used any number of times, and is still computed only once for each tile.
///
///     const Branch image = Branch::input();
///     const Branch smooth = image | Gaussian{.sigma = 2};
///     const Branch mask = smooth | Threshold{};
///     const Operation masked = combine(Calc{input(0) * input(1)}, {smooth, mask});
class CLIMG_API Branch {
public:
    /// One of the images that the pipeline is run on, counted from 0.
    [[nodiscard]] static Branch input(std::size_t index = 0);

    /// The pipeline that ends here. It takes as many images as its highest input() calls for.
    operator Operation() const;

private:
    friend engine::Fork;
    explicit Branch(std::shared_ptr<const engine::Fork> fork);

    std::shared_ptr<const engine::Fork> fork_;
};

/// The result of an operation on these images. Throws InvalidArgument if it takes another number.
[[nodiscard]] CLIMG_API Branch combine(const Operation& operation,
                                       const std::vector<Branch>& inputs);

/// The result of an operation on one image.
[[nodiscard]] CLIMG_API Branch operator|(const Branch& input, const Operation& operation);

} // namespace climg
