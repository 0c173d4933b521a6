#include "engine/storeroom.hpp"

#include "engine/temporary_image.hpp"

namespace climg::engine {

std::vector<Input> inputs_of(std::span<const Kept> images) {
    std::vector<Input> inputs;
    for (const Kept& image : images) {
        inputs.push_back(image.input);
    }
    return inputs;
}

std::optional<Kept> Storeroom::on_device(const ImageInfo& info) {
    const std::size_t bytes =
        ImageInfo{.shape = info.shape, .type = target_.stored(info.type)}.bytes();
    if (bytes > std::min(left_.to_keep, backend_.info().largest_buffer)) {
        return std::nullopt;
    }
    try {
        const Placed placed{backend_.allocate({&bytes, 1}, left_.budget).front()};
        // The pool may hand out a larger buffer than was asked for.
        const std::size_t held = placed.buffer->bytes;
        if (held <= left_.to_keep) {
            return Kept{placed, placed, charge({.budget = held, .to_keep = held}, nullptr)};
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): the host has room if the driver fails
    }
    return std::nullopt;
}

Kept Storeroom::on_host(const ImageInfo& info) {
    const std::size_t bytes = info.bytes();
    if (bytes > std::max(left_.beyond, left_.to_keep)) {
        const auto file = std::make_shared<TemporaryImage>(info);
        return {file.get(), file.get(), file};
    }
    const auto image = std::make_shared<Image>(Image::uninitialized(info));
    const Allowance taken = bytes <= left_.beyond ? Allowance{.beyond = bytes}
                                                  : Allowance{.budget = bytes, .to_keep = bytes};
    return {ConstImageView(image->view()), image->view(), charge(taken, image)};
}

Kept Storeroom::anywhere(const ImageInfo& info) {
    std::optional<Kept> kept = on_device(info);
    return kept ? std::move(*kept) : on_host(info);
}

std::shared_ptr<void> Storeroom::charge(const Allowance& taken,
                                        std::shared_ptr<const void> memory) {
    left_.budget -= taken.budget;
    left_.to_keep -= taken.to_keep;
    left_.beyond -= taken.beyond;
    has_taken_memory_ = has_taken_memory_ || taken.budget > 0;
    return {this, [taken, memory = std::move(memory)](Storeroom* room) {
                room->left_.budget += taken.budget;
                room->left_.to_keep += taken.to_keep;
                room->left_.beyond += taken.beyond;
            }};
}

} // namespace climg::engine
