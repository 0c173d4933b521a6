#pragma once

#include <array>
#include <csignal>

namespace climg::apps {

/// While it lives, Ctrl-C and its kin only ask the work to stop, so that temporary files are
/// removed. The signal then takes effect in the destructor. A second one takes effect at once.
class Interruption {
public:
    Interruption();
    Interruption(const Interruption&) = delete;
    Interruption& operator=(const Interruption&) = delete;
    ~Interruption();

    [[nodiscard]] static bool requested();

private:
    static constexpr std::array signals{SIGINT, SIGTERM, SIGHUP};

    std::array<struct sigaction, signals.size()> previous_{};
};

} // namespace climg::apps
