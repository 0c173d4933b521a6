#include "batch.hpp"
#include "calculation.hpp"
#include "common/arguments.hpp"
#include "common/command_line.hpp"
#include "common/console.hpp"
#include "core/text.hpp"
#include "help.hpp"
#include "info.hpp"
#include "io/reading/page_order.hpp"

#include <climg/error.hpp>

#include <algorithm>

#include <CLI/CLI.hpp>

namespace climg::apps {
namespace {

/// Everything that the command line says.
struct Request {
    std::vector<std::string> words; ///< The positional arguments.
    ops::Example parameters;
    Settings settings;
    std::optional<PixelType> type;
    bool json = false;
};

void finish(int status) {
    if (status != exit_success) {
        throw CLI::RuntimeError(status);
    }
}

TiffCompression parse_compression(const std::string& word) {
    const std::map<std::string, TiffCompression> known{{"none", TiffCompression::none},
                                                       {"deflate", TiffCompression::deflate},
                                                       {"lzw", TiffCompression::lzw},
                                                       {"zstd", TiffCompression::zstd}};
    const auto found = known.find(lowercase(word));
    if (found == known.end()) {
        throw InvalidArgument(
            text("--compression is ", quote(word), "; expected none, deflate, lzw or zstd"));
    }
    return found->second;
}

void add_reading_options(CLI::App& command, TiffReadOptions& options) {
    const std::string group = "Input";
    options.log = print_notice;
    add_text_option(command, "axes", "LETTERS",
                    "What the file's dimensions are, slowest first, such as TYX or ZCYX", group,
                    [&options](const std::string& letters) {
                        io::check_axes(letters);
                        options.axes = letters;
                    });
    add_text_option(command, "spacing", "Z,Y,X", "The voxel size, such as 0.3,0.1,0.1um", group,
                    [&options](const std::string& words) {
                        options.spacing = ops::parse_lengths(words, "spacing");
                    });
    command
        .add_option_function<Index>(
            "--series", [&options](Index series) { options.series = series; },
            "Which image of an OME-TIFF with several, from 0")
        ->type_name("N")
        ->group(group);
}

void add_writing_options(CLI::App& command, Settings& settings) {
    const std::string group = "Output";
    command.add_flag("--overwrite", settings.overwrite, "Replace files that exist")->group(group);
    add_text_option(
        command, "compression", "NAME", "none, deflate, lzw or zstd; all lossless (default: none)",
        group,
        [&settings](const std::string& word) { settings.compression = parse_compression(word); });
    add_text_option(command, "preview", "PNG",
                    "Also save a picture of before and after; a folder for many inputs", group,
                    [&settings](const std::string& path) { settings.preview = path; });
}

void add_settings(CLI::App& command, Settings& settings) {
    add_reading_options(command, settings.reading);
    add_writing_options(command, settings);
    add_context_options(command, settings.context);
}

void add_arguments(CLI::App& command, const std::string& name, std::string_view meaning,
                   Request& request) {
    command.add_option(name, request.words, wrapped(meaning))->type_name("")->required();
}

void run(const std::string& name, const Operation& operation, const Request& request) {
    const Settings& settings = request.settings;
    finish(run_batch(name, operation, plan_jobs(request.words, settings.preview), settings));
}

constexpr const char* other_commands = "Other commands";
constexpr const char* paths_meaning =
    "IN OUT, or IN... FOLDER/. An input is a TIFF file, or a folder "
    "of numbered slices";

void add_operation(CLI::App& app, const ops::Entry& entry, Request& request) {
    CLI::App& command = add_command(app, entry.name, entry.summary, "Operations");
    add_arguments(command, "FILES", paths_meaning, request);
    add_parameters(command, entry, request.parameters);
    add_settings(command, request.settings);
    command.footer(examples_of(entry))->callback([&] {
        run(entry.name, entry.make(read_arguments(entry, request.parameters)), request);
    });
}

std::string first_word(std::string_view step) {
    step = trim(step);
    return std::string(step.substr(0, step.find_first_of(" \t\r\n")));
}

/// "tophat --radius 5"
Operation parse_step(const std::string& step) {
    const std::string name = first_word(step);
    const std::string rest(trim(step).substr(name.size()));
    const ops::Entry& entry = ops::find_entry(name);
    ops::Example typed;
    CLI::App parser;
    parser.set_help_flag();
    add_parameters(parser, entry, typed);
    try {
        parser.parse(rest);
    } catch (const CLI::ParseError& error) {
        throw InvalidArgument(text("in the step ", quote(step), ": ", error.what(), " (see 'climg ",
                                   name, " --help')"));
    }
    return entry.make(read_arguments(entry, typed));
}

bool is_step(const std::string& word) {
    const auto& entries = ops::registry();
    return std::any_of(entries.begin(), entries.end(),
                       [&](const ops::Entry& entry) { return entry.name == first_word(word); });
}

/// Takes the steps off the end of `IN OUT STEP...` or `IN... FOLDER/ STEP...`. A mistyped first
/// step is still a step, and not the output.
std::vector<std::string> take_steps(std::vector<std::string>& words) {
    if (words.size() < 3) {
        throw InvalidArgument("expected an input, an output and steps such as 'tophat --radius 5'");
    }
    auto first = std::find_if(words.begin() + 2, words.end(), is_step);
    while (first != words.begin() + 2 && (first == words.end() || !names_folder(*(first - 1)))) {
        --first;
    }
    std::vector<std::string> steps(first, words.end());
    words.erase(first, words.end());
    return steps;
}

void add_pipe(CLI::App& app, Request& request) {
    CLI::App& command = add_command(
        app, "pipe", "Runs operations in turn, with no files in between.", other_commands);
    add_arguments(command, "ARGUMENTS",
                  "IN OUT STEP..., or IN... FOLDER/ STEP... A step is an operation with its "
                  "options, in quotes",
                  request);
    add_settings(command, request.settings);
    command.footer(examples({"pipe in.tif out.tif 'isotropic' 'tophat --radius 5'",
                             "pipe *.tif results/ 'opening --radius 1' 'zoom --factor 0.5'"}));
    command.callback([&] {
        std::vector<std::string> names;
        std::optional<Operation> pipeline;
        for (const std::string& step : take_steps(request.words)) {
            names.push_back(first_word(step));
            pipeline = pipeline ? *pipeline | parse_step(step) : parse_step(step);
        }
        run(join(names, " | "), pipeline.value_or(Operation()), request);
    });
}

void add_calc(CLI::App& app, Request& request) {
    CLI::App& command = add_command(
        app, "calc", "Computes each pixel from several images, in one pass.", other_commands);
    add_arguments(
        command, "ARGUMENTS",
        "EXPRESSION OUT NAME=IN... A name may also stand for a number. There are + - * /, "
        "comparisons, min, max, abs, clip, where, sqrt, exp, log and pow",
        request);
    add_text_option(command, "type", "NAME",
                    "Of the result, such as uint16 or float32; values round and saturate (default: "
                    "wide enough for the expression)",
                    "Operation",
                    [&request](const std::string& name) { request.type = parse_pixel_type(name); });
    add_settings(command, request.settings);
    command.footer(examples({"calc 'max(a - b, 0) * 2' out.tif a=in.tif b=dark.tif --type uint16",
                             "calc 'a > level' mask.tif a=in.tif level=500"}));
    command.callback([&] {
        const std::span words(request.words);
        if (words.size() < 3) {
            throw InvalidArgument("expected an expression, an output and inputs such as a=in.tif");
        }
        const auto [operation, inputs] =
            parse_calculation(words[0], words.subspan(2), request.type);
        finish(run_batch("calc", operation, {plan_job(inputs, words[1], request.settings.preview)},
                         request.settings));
    });
}

void add_convert(CLI::App& app, Request& request) {
    CLI::App& command =
        add_command(app, "convert", "Copies pixels unchanged into an ImageJ TIFF or an OME-TIFF.",
                    other_commands);
    add_arguments(command, "FILES", paths_meaning, request);
    add_settings(command, request.settings);
    command.footer(examples({"convert slices/ stack.tif --spacing 0.3,0.1,0.1um",
                             "convert in.tif out.ome.tif --axes TYX --compression deflate"}));
    command.callback([&] {
        if (std::string& device = request.settings.context.device; device.empty()) {
            device = "reference"; // There is nothing to compute.
        }
        run("convert", Operation(), request);
    });
}

void add_info(CLI::App& app, Request& request) {
    CLI::App& command =
        add_command(app, "info", "Prints shape, pixel type and voxel size.", other_commands);
    add_arguments(command, "FILES", "TIFF files, or folders of numbered slices", request);
    command.add_flag("--json", request.json, "One line of JSON for each file");
    add_reading_options(command, request.settings.reading);
    command.footer(examples({"info stack.tif", "info *.tif --json"}));
    command.callback(
        [&] { finish(print_info(request.words, request.settings.reading, request.json)); });
}

void describe(CLI::App& app, Request& request) {
    for (const ops::Entry& entry : ops::registry()) {
        if (entry.name != "calc") { // That entry is the one-image form, for steps.
            add_operation(app, entry, request);
        }
    }
    add_pipe(app, request);
    add_calc(app, request);
    add_convert(app, request);
    add_info(app, request);
    app.footer(
        examples({"info stack.tif", "tophat stack.tif flat.tif --radius 0,10,10 --preview flat.png",
                  "pipe stack.tif out.tif 'isotropic' 'tophat --radius 5' --memory 256M",
                  "zoom *.tif small/ --factor 0.5", "rotate --help"}));
}

} // namespace
} // namespace climg::apps

int main(int argc, char** argv) {
    climg::apps::Request request;
    return climg::apps::run_program("climg", "Processes TIFF images of any size, on any GPU.", argc,
                                    argv,
                                    [&](CLI::App& app) { climg::apps::describe(app, request); });
}
