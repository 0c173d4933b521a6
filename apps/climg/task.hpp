#pragma once

#include "common/command_line.hpp"

#include <filesystem>

namespace climg::apps {

/// The options of one operation, as they were typed.
struct Call {
    ops::Example parameters = {};
    ImageFiles images = {};
    bool saves_prelude = false; ///< Whether the table of its ops::Prelude is wanted as a file.
};

/// An image that an option names.
struct Extra {
    std::filesystem::path path = {};
    bool is_kernel = false; ///< See ops::InputImage.
};

/// Runs an operation that gives a table, on as many of a run's images as it takes.
using Measurer = std::function<Table(const Operation&)>;

/// What a command does with each of its inputs.
struct Task {
    std::string name = {}; ///< For messages.
    Operation operation = {};
    /// How many of the command's inputs one run takes.
    std::size_t inputs = 1;
    /// The images that follow those in every run.
    std::vector<Extra> extras = {};
    bool gives_labels = false;
    /// Those of the first input that the labels are found in.
    Selection channels = {};
    /// If set, it makes the operation of each run from tables that are measured first. `operation`
    /// then only says how many images it takes, and what kind of result it gives.
    std::function<Operation(const Measurer&)> prepare = {};

    [[nodiscard]] Operation operation_for(const Measurer& measure) const {
        return prepare ? prepare(measure) : operation;
    }
};

/// Whether the operation's first input is a list of images.
bool takes_several(const ops::Entry& entry);

/// `inputs` images are handed to the operation, and the call names the rest.
/// Throws InvalidArgument.
Task make_task(const ops::Entry& entry, const Call& call, std::size_t inputs);

/// One task, and then another on its result.
Task operator|(Task first, const Task& second);

} // namespace climg::apps
