#pragma once

#include "ops/registry.hpp"

#include <climg/context.hpp>

#include <exception>
#include <functional>

// The options and manners that both programs share. The variables that an option fills must outlive
// the parsing.

namespace CLI {
class App;
}

namespace climg::apps {

inline constexpr int exit_success = 0;
inline constexpr int exit_failure = 1; ///< Also a wrong result, or a regression.
inline constexpr int exit_bad_usage = 2;

/// A description broken into lines for --help, which CLI11 does only from version 2.5 on.
std::string wrapped(std::string_view words);

/// A name from the registry as commands and options spell it: "threshold-level".
std::string with_dashes(std::string name);

/// A subcommand, which help lists under the heading `group`.
CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& summary,
                      const std::string& group);

/// `--name VALUE_NAME`, whose text goes to `take`.
void add_text_option(CLI::App& command, const std::string& name, const std::string& value_name,
                     const std::string& description, const std::string& group,
                     const std::function<void(const std::string&)>& take);

/// One option for each of an operation's parameters. Those that the user gives arrive in `typed`,
/// for read_arguments(). It is Entry::make() that refuses a missing one.
void add_parameters(CLI::App& command, const ops::Entry& entry, ops::Example& typed);
void add_parameter(CLI::App& command, const ops::Parameter& parameter, ops::Example& typed);

/// The files that were given for an operation's inputs, by the name of the input.
using ImageFiles = std::map<std::string, std::vector<std::string>>;

/// One option for each of an operation's inputs but the first, such as `--markers TIFF`.
void add_images(CLI::App& command, const ops::Entry& entry, ImageFiles& files);

/// Splits a line as a shell would, and reads the options that `describe` adds. Returns the words
/// that belong to none. Throws InvalidArgument.
std::vector<std::string> parse_options(std::string_view line,
                                       const std::function<void(CLI::App&)>& describe);

/// --device, --precision and --memory. Also sends the context's notices to standard error.
void add_context_options(CLI::App& command, ContextOptions& options);

/// Prints an error on one line, and returns the exit status that it calls for.
int report(const std::exception& error);

/// The whole of main(). `describe` adds subcommands and their callbacks to an application that has
/// --help and --version. A callback that throws ends the program through report().
int run_program(const char* name, const char* summary, int argc, const char* const* argv,
                const std::function<void(CLI::App&)>& describe);

} // namespace climg::apps
