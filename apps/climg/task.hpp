#pragma once

#include "common/command_line.hpp"

#include <filesystem>

namespace climg::apps {

/// The options of one operation, as they were typed.
struct Call {
    ops::Example parameters = {};
    ImageFiles images = {};
};

/// What a command does with each of its inputs.
struct Task {
    std::string name = {}; ///< For messages.
    Operation operation = {};
    /// How many of the command's inputs one run takes.
    std::size_t inputs = 1;
    /// The images that follow those in every run.
    std::vector<std::filesystem::path> extras = {};
    bool gives_labels = false;
    /// Those of the first input that the labels are found in.
    Selection channels = {};
};

/// Whether the operation's first input is a list of images.
bool takes_several(const ops::Entry& entry);

/// `inputs` images are handed to the operation, and the call names the rest.
/// Throws InvalidArgument.
Task make_task(const ops::Entry& entry, const Call& call, std::size_t inputs);

/// One task, and then another on its result.
Task operator|(Task first, const Task& second);

} // namespace climg::apps
