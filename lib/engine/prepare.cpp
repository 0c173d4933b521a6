// Context::prepare() runs the operation, because planning it would not be enough: drivers finish
// compiling a kernel only when it is first launched, and a later stage may depend on an earlier
// one.

#include <climg/context.hpp>
#include <climg/error.hpp>

namespace climg {
namespace {

/// Numbered stripes, which serve as intensities, as a mask and as labels. A blank image would let
/// an operation skip the stages that work on objects.
Image stripes(const ImageInfo& info, const Allocator& allocator) {
    Image image = Image::uninitialized(info, allocator);
    std::vector<std::uint8_t> row(static_cast<std::size_t>(info.shape.x));
    for (std::size_t x = 0; x < row.size(); ++x) {
        row[x] = static_cast<std::uint8_t>(x % 8 < 5 ? 1 + x / 8 % 100 : 0);
    }
    copy(ConstImageView(row.data(), info.shape, {.x = 1}), image);
    return image;
}

template <class Input>
void rehearse(const Context& context, const Operation& operation,
              const std::vector<Input>& inputs) {
    if (operation.gives_table()) {
        static_cast<void>(
            context.measure(operation, std::vector<AnyImage>(inputs.begin(), inputs.end())));
    } else {
        static_cast<void>(context.run(operation, inputs));
    }
}

} // namespace

void Context::prepare(const Operation& operation, const ImageInfo& input) const {
    prepare(operation, std::vector{input});
}

void Context::prepare(const Operation& operation, const std::vector<ImageInfo>& inputs) const {
    std::vector<Image> images;
    images.reserve(inputs.size());
    for (const ImageInfo& info : inputs) {
        images.push_back(stripes(info, allocator()));
    }
    const std::vector<ConstImageView> views(images.begin(), images.end());
    // The first run may only have ordered the kernels that later ones will use.
    rehearse(*this, operation, views);
    wait_for_compiler();
    rehearse(*this, operation, views);
    try {
        std::vector<DeviceImage> resident;
        resident.reserve(images.size());
        for (Image& image : images) {
            resident.push_back(upload(std::move(image)));
        }
        rehearse(*this, operation, resident);
    } catch (const OutOfMemory&) { // NOLINT(bugprone-empty-catch): nor will real frames be resident
    }
    synchronize();
}

} // namespace climg
