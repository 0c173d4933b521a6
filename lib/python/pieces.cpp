#include "core/axes.hpp"
#include "core/views.hpp"
#include "python/binding.hpp"

#include <algorithm>

namespace climg::python {
namespace {

void swap_bytes(const ImageView& pixels) {
    const Shape& shape = pixels.shape();
    const std::size_t size = size_of(pixels.type());
    for (Index row = 0; row < shape.pixels() / shape.x; ++row) {
        for (Position at = row_position(shape, row); at.x < shape.x; ++at.x) {
            std::reverse(pixels.data(at), pixels.data(at) + size);
        }
    }
}

class PiecesSource final : public Source {
public:
    explicit PiecesSource(Pieces pieces) : pieces_(std::move(pieces)) {}

    [[nodiscard]] const ImageInfo& info() const override { return pieces_.info; }

    void read(const Position& origin, const ImageView& pixels) override {
        // Under a wrapping border, a tile's window can span a gap that no result depends on.
        if (copy_blocks(origin, pixels) < pixels.shape().pixels()) {
            const std::uint64_t zero = 0;
            copy_serially(ConstImageView(&zero, pixels.info(), Strides{}), pixels);
            copy_blocks(origin, pixels);
        }
    }

private:
    /// Returns how many pixels were found.
    Index copy_blocks(const Position& origin, const ImageView& pixels) const {
        Index found = 0;
        for (const auto& [start, block] : pieces_.blocks) {
            const ImageView view = block.view();
            Region from;
            Region to;
            for (const Axis axis : all_axes) {
                const Index first = std::max(start[axis], origin[axis]);
                const Index end =
                    std::min(start[axis] + view.shape()[axis], origin[axis] + pixels.shape()[axis]);
                from.origin[axis] = first - start[axis];
                to.origin[axis] = first - origin[axis];
                from.shape[axis] = to.shape[axis] = std::max<Index>(end - first, 0);
            }
            if (to.shape.pixels() > 0) {
                copy(view.crop(from), pixels.crop(to));
                if (block.swapped()) {
                    swap_bytes(pixels.crop(to));
                }
                found += to.shape.pixels();
            }
        }
        return found;
    }

    Pieces pieces_;
};

} // namespace

std::unique_ptr<Source> to_source(Pieces pieces) {
    return std::make_unique<PiecesSource>(std::move(pieces));
}

} // namespace climg::python
