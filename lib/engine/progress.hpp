#pragma once

#include <functional>

namespace climg::engine {

/// Where some work says what fraction of it is done. That may throw Cancelled.
class Progress {
public:
    /// For work that nobody is watching.
    Progress() = default;
    explicit Progress(std::function<void(double)> report) : report_(std::move(report)) {}

    explicit operator bool() const { return static_cast<bool>(report_); }

    void operator()(double done) const {
        if (report_) {
            report_(done);
        }
    }

    /// For the part of the work that lies between these fractions. It must not outlive this.
    [[nodiscard]] Progress between(double from, double to) const {
        if (!report_) {
            return {};
        }
        return Progress([=, this](double done) { report_(to - (1 - done) * (to - from)); });
    }

private:
    std::function<void(double)> report_;
};

} // namespace climg::engine
