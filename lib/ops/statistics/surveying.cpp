#include "ops/statistics/surveying.hpp"

#include "core/pixel.hpp"
#include "ops/statistics/pieces.hpp"
#include "ops/statistics/words.hpp"

namespace climg::statistics {
namespace {

engine::Tally merged(const std::vector<Survey>& surveys) {
    Survey total;
    for (const Survey& survey : surveys) {
        total += survey;
    }
    return pack(std::vector{total});
}

void survey_on_device(engine::Fold& fold, const device::Tuning& tuning, PixelType type,
                      const Surveying& surveying) {
    // Every work-item has a survey in local memory.
    const Pieces pieces(tuning, 128);
    device::Program program = pieces.program("statistics/survey.cl", type);
    program.define("SUMS", static_cast<bool>(surveying.exponent));
    fold.on_device = [=](const device::Launcher& launch, engine::Tiles tiles) {
        const device::Tile& tile = tiles.front();
        const Rows rows(tiles);
        const device::Groups groups = pieces.share(rows.size, surveying.exponent ? 40 : 10, 1);
        launch(program, "survey", groups,
               {static_cast<std::int32_t>(groups.count[2]), *tile.buffer, rows.size,
                rows.places.front(), launch.scratch(),
                std::int32_t{surveying.exponent ? surveying.exponent(tile.window.origin) : 0}});
        std::vector<Survey> records(static_cast<std::size_t>(groups.count[2]));
        launch.read(launch.scratch(), 0, std::as_writable_bytes(std::span(records)));
        engine::Tally tally = merged(records);
        const Survey total = unpack<Survey>(tally).front();
        expect_possible(std::cmp_less_equal(total.finite, tile.shape().pixels()) &&
                        (total.finite == 0 ? is_float(type)
                                           : total.least <= total.most &&
                                                 total.most <= Keys(type).numbers().last));
        return tally;
    };
    fold.scratch = [pieces](const Shape& part) {
        return static_cast<std::size_t>(pieces.sharers(part.pixels())) * sizeof(Survey);
    };
}

} // namespace

engine::Fold surveying_fold(const engine::Planner& planner, const engine::Node& input,
                            const Surveying& surveying) {
    engine::Fold fold{.inputs = {&input}, .pools_frames = surveying.pools_frames};
    fold.merge = [](engine::Tally& total, const engine::Tally& part) {
        total = merged({unpack<Survey>(total).front(), unpack<Survey>(part).front()});
    };
    if (const device::Tuning* tuning = planner.tuning()) {
        survey_on_device(fold, *tuning, planner.stored(input.info.type), surveying);
    } else {
        fold.on_host = [exponent = surveying.exponent](engine::InputWindows windows) {
            const InputWindow& window = windows.front();
            return merged({reference::survey(
                window.pixels, exponent ? std::optional(exponent(window.origin)) : std::nullopt)});
        };
    }
    return fold;
}

std::shared_ptr<const engine::Finding>
add_surveying(engine::Planner& planner, const engine::Node& input, const Surveying& surveying) {
    return planner.fold(surveying_fold(planner, input, surveying));
}

Survey survey_at(const engine::Finding& finding, const Position& at) {
    return unpack<Survey>(finding.at(at.t, at.c)).front();
}

int exponent_of(const Survey& survey, const Keys& keys) {
    const double least_normal = keys.type() == PixelType::float32
                                    ? std::numeric_limits<float>::min()
                                    : std::numeric_limits<double>::min();
    return std::ilogb(survey.finite == 0 ? 1
                                         : std::max({-keys.real(survey.least),
                                                     keys.real(survey.most), least_normal}));
}

} // namespace climg::statistics
