#include "batch.hpp"

#include "common/command_line.hpp"
#include "common/console.hpp"
#include "core/file.hpp"
#include "core/memory.hpp"
#include "core/text.hpp"
#include "engine/runtime.hpp"
#include "interruption.hpp"
#include "io/dialects/ome.hpp"
#include "preview.hpp"

#include <climg/error.hpp>

#include <algorithm>
#include <iostream>

namespace climg::apps {
namespace {

namespace fs = std::filesystem;

/// What the caches of all inputs, and what the compressor, may each take out of the budget.
std::size_t cache_share(const Context& context, std::size_t asked) {
    // Caches are on the host, whose memory may be far smaller than a GPU's.
    const std::size_t budget =
        std::min(engine::Access::runtime(context).budget(), physical_memory() / 2);
    constexpr std::size_t plenty = std::size_t{128} << 20;
    return asked > 0 ? budget / 8 : std::min(budget / 8, plenty);
}

/// What to tell a user whose pages or files may not have been meant as slices.
std::string mixing_notice(const fs::path& input, Index slices) {
    const bool folder = names_folder(input);
    return text("the ", slices, folder ? " files of " : " unlabelled pages of ",
                quote(input.string()), " are taken as Z, and mixed; ",
                folder ? text("if they are separate images, give ",
                              without_controls((input / "*.tif").string()), " instead; ")
                       : "",
                "if they are frames or channels, give --axes TYX or CYX");
}

/// Whether any step makes its middle slice from more than, or other than, that same slice.
bool mixes_slices(const Operation& operation, const std::vector<ImageInfo>& inputs) {
    const auto mixes = [](const engine::Step& step) {
        if (!step.needs) {
            return false;
        }
        const Shape& shape = step.output.shape;
        const Region slice{{.z = shape.z / 2}, {.y = shape.y, .x = shape.x}};
        const Region needed = step.needs(0, slice);
        return needed.shape.z > 1 || needed.origin.z != slice.origin.z ||
               step.inputs.front()->info.shape.z != shape.z;
    };
    const engine::Planner plan = engine::plan(operation, {}, inputs);
    return std::any_of(plan.steps().begin(), plan.steps().end(), mixes);
}

class Batch {
public:
    Batch(std::string name, Operation operation, Settings settings)
        : name_(std::move(name)), operation_(std::move(operation)), settings_(std::move(settings)),
          context_(settings_.context),
          cache_bytes_(cache_share(context_, settings_.context.memory)) {}

    /// `label` stands before the progress bar.
    void run(const Job& job, const std::string& label) {
        const auto start = std::chrono::steady_clock::now();
        std::vector<TiffSource> sources = open(job.inputs);
        const ImageInfo result = plan(sources, job);
        const Interruption interruption;
        process(sources, job, label);
        const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        std::cout << text(name_, ": ", quote(job.inputs.front().string()), " -> ",
                          quote(job.output.string()), " (", result.shape, ' ', result.type, ") on ",
                          context_.device().name, " in ", format_duration(elapsed.count()), '\n')
                  << std::flush;
    }

private:
    [[nodiscard]] std::vector<TiffSource> open(const std::vector<fs::path>& paths) const {
        TiffReadOptions options = settings_.reading;
        options.memory = cache_bytes_ / paths.size();
        std::vector<TiffSource> sources;
        sources.reserve(paths.size());
        for (const fs::path& path : paths) {
            sources.emplace_back(path, options);
        }
        return sources;
    }

    ImageInfo plan(const std::vector<TiffSource>& sources, const Job& job) {
        std::vector<ImageInfo> inputs;
        inputs.reserve(sources.size());
        for (const TiffSource& source : sources) {
            inputs.push_back(source.info());
        }
        ImageInfo result = operation_.output(inputs);
        if (!told_of_z_ && sources.front().z_is_assumed() && mixes_slices(operation_, inputs)) {
            told_of_z_ = true;
            print_notice(mixing_notice(job.inputs.front(), inputs.front().shape.z));
        }
        if (!io::ome_can_hold(result) && io::ome_can_hold(inputs.front())) {
            print_notice(text("the result is ", result.type,
                              ", which tifffile opens but Fiji does ",
                              "not; --type chooses another"));
        }
        return result;
    }

    void process(std::vector<TiffSource>& sources, const Job& job, const std::string& label) const {
        std::optional<ProgressBar> bar;
        std::string stage;
        const auto progress_of = [&](const std::string& activity) {
            return [&, activity](double done) {
                if (!bar || stage != activity) {
                    stage = activity;
                    bar.emplace(label + activity);
                }
                bar->update(done);
                return !Interruption::requested();
            };
        };
        TiffSink sink(job.output, {.compression = settings_.compression,
                                   .overwrite = settings_.overwrite,
                                   .memory = cache_bytes_,
                                   .progress = progress_of(": compressing")});
        std::optional<Preview> preview;
        if (!job.preview.empty()) {
            preview.emplace(job.preview, settings_.overwrite);
            preview->add(sources.front(), progress_of(": previewing"));
        }
        context_.run(operation_, {sources.begin(), sources.end()}, sink,
                     {.progress = progress_of("")});
        if (preview) {
            sources.clear();
            TiffSource result(job.output, {.memory = cache_bytes_});
            preview->add(result, progress_of(": previewing"));
            preview->commit();
        }
    }

    std::string name_;
    Operation operation_;
    Settings settings_;
    Context context_;
    std::size_t cache_bytes_;
    bool told_of_z_ = false;
};

} // namespace

int run_batch(const std::string& name, const Operation& operation, const std::vector<Job>& jobs,
              const Settings& settings) {
    outlive_readers();
    Batch batch(name, operation, settings);
    for (const fs::path& folder : jobs.front().folders) {
        naming_file("make the folder", folder, [&] { fs::create_directories(folder); });
    }
    if (jobs.size() == 1) {
        batch.run(jobs.front(), jobs.front().output.filename().string());
        return exit_success;
    }
    std::size_t failures = 0;
    for (std::size_t i = 0; i < jobs.size(); ++i) {
        const Job& job = jobs[i];
        try {
            batch.run(job,
                      text(job.output.filename().string(), " (", i + 1, '/', jobs.size(), ')'));
        } catch (const FileError& error) {
            ++failures;
            print_error(error.what());
        } catch (const std::exception& error) {
            ++failures;
            print_error(text(quote(job.inputs.front().string()), ": ", error.what()));
        }
    }
    if (failures > 0) {
        print_error(text(failures, " of ", jobs.size(), " files failed"));
    }
    return failures > 0 ? exit_failure : exit_success;
}

} // namespace climg::apps
