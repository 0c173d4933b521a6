#include "ops/restoration/intensities.hpp"

#include "core/grid.hpp"
#include "ops/statistics/surveying.hpp"
#include "ops/statistics/words.hpp"

namespace climg::restoration {

Extremes add_intensity_check(Planner& planner, const Node& image, const IntensityCheck& check) {
    const auto survey_in = [](const engine::Tally& tally) {
        return statistics::unpack<statistics::Survey>(tally).front();
    };
    const auto extremes_in =
        [=, keys = statistics::Keys(image.info.type)](const engine::Tally& tally) {
            const statistics::Survey survey = survey_in(tally);
            return std::array{keys.real(survey.least), keys.real(survey.most)};
        };
    engine::Fold fold = statistics::surveying_fold(planner, image);
    fold.conclude = [=, shape = image.info.shape](engine::Tally total, const Position& at) {
        const auto refuse = [&](const auto&... words) {
            throw InvalidArgument(text(shape.t > 1 ? text("frame ", at.t, " of ") : "",
                                       shape.c > 1 ? text("channel ", at.c, " of ") : "",
                                       check.name, words...));
        };
        // Beyond this, the sums of a transform could overflow.
        constexpr double brightest = 1e25;
        if (std::cmp_less(survey_in(total).finite, volume_of(shape).pixels())) {
            refuse(" holds NaN or an infinity; expected finite pixels, so replace those first");
        } else if (const double most = extremes_in(total)[1]; most > brightest) {
            refuse(" has a pixel of ", most, "; expected at most ", brightest);
        } else if (most <= 0 && check.needs_light) {
            refuse(" is all zero", extremes_in(total)[0] < 0 ? " or negative" : "",
                   "; expected a pixel above 0");
        }
        return total;
    };
    fold.remark = [=](const engine::Tallies& results) -> std::optional<std::string> {
        for (const auto& [volume, tally] : results) {
            if (extremes_in(tally)[0] < 0) {
                return text(check.name, " has negative pixels, which are clipped to 0");
            }
        }
        return std::nullopt;
    };
    return [extremes_in, finding = planner.fold(std::move(fold))](const Position& at) {
        return extremes_in(finding->at(at.t, at.c));
    };
}

} // namespace climg::restoration
