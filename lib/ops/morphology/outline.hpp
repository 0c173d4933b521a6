#pragma once

#include <climg/footprint.hpp>

#include <memory>
#include <optional>
#include <utility>
#include <variant>

namespace climg::ops {

/// What a Footprint holds: its description as given, which only an image turns into pixels.
struct Outline {
    struct Box {
        PerAxis<Length> radius = {};
    };
    struct SizedBox {
        PerAxis<Index> size = {};
    };
    struct Ball {
        PerAxis<Length> radius = {};
    };
    struct Mask {
        std::shared_ptr<const Image> pixels = {}; ///< One uint8 volume of 0 and 1, not all 0.
        std::optional<Weights> heights = {};      ///< Of that shape. Unset if it is flat.
    };
    using Form = std::variant<Box, SizedBox, Ball, Mask>;

    Form form;

    static const Outline& of(const Footprint& footprint) { return *footprint.outline_; }
    static Footprint wrap(Form form) {
        return Footprint(std::make_shared<const Outline>(Outline{std::move(form)}));
    }
};

} // namespace climg::ops
