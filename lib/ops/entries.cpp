#include "ops/entries.hpp"

#include "core/border.hpp"
#include "core/pixel.hpp"

namespace climg::ops {

Parameter border_parameter(Border fallback) {
    Parameter border =
        Choices(all_borders)
            .parameter("border", "Chooses what is taken to lie beyond the image's edge.", fallback);
    border.samples = border.choices;
    return border;
}

Parameter fill_parameter() {
    return {.name = "fill",
            .kind = Parameter::Kind::number,
            .help = "Sets the value beyond the edge when the border is a constant one.",
            .fallback = "0",
            .samples = {"-77"},
            .is_pixel = true};
}

Parameter order_parameter() {
    return {.name = "order",
            .kind = Parameter::Kind::integer,
            .help = "Sets the order of interpolation: 0 takes the nearest pixel, "
                    "1 is linear and 3 is cubic.",
            .fallback = "1",
            .range = {0, 5},
            .samples = {"1", "3", "0", "1", "2", "5", "0", "3", "4"}};
}

Parameter type_parameter() {
    Parameter type =
        Choices(std::array{PixelType::float32, PixelType::float64})
            .parameter("type",
                       "Sets the pixel type of the result, which otherwise follows the input's.");
    // Most results keep their input's type.
    type.samples.resize(13);
    type.samples[3] = type.choices.front();
    type.samples[8] = type.choices.back();
    return type;
}

Parameter any_type_parameter(std::string help, std::optional<PixelType> fallback) {
    return Choices(all_pixel_types).parameter("type", std::move(help), fallback);
}

Border border_from(const Arguments& arguments) {
    return Choices(all_borders).get(arguments, "border");
}

std::optional<PixelType> type_from(const Arguments& arguments) {
    return Choices(all_pixel_types).find(arguments, "type");
}

std::function<Accuracy(const Arguments&)> always(Accuracy accuracy) {
    return [accuracy](const Arguments&) { return accuracy; };
}

} // namespace climg::ops
