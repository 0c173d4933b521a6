#pragma once

#include "engine/backend.hpp"
#include "engine/ports.hpp"
#include "engine/recent_plans.hpp"
#include "engine/storeroom.hpp"
#include "engine/turns.hpp"

#include <set>

namespace climg::engine {

/// What a DeviceImage holds.
struct Resident {
    std::shared_ptr<Runtime> runtime = {};
    ImageInfo info = {};
    Placed pixels = {};
    std::shared_ptr<const device::Batch> batch = {};

    /// Throws DeviceError if the work that made it is known to have failed.
    void check() const;
    /// That, and InvalidArgument if it belongs to another context.
    void check_for(const Runtime& user) const;
};

/// What a Context holds: a backend, and the rules for using it.
class Runtime {
public:
    using MakeOutput = std::function<Output(const ImageInfo&)>;

    /// `device` is null for the CPU path.
    Runtime(const std::shared_ptr<device::Device>& device,
            std::shared_ptr<device::Counters> counters, ContextOptions options);

    /// Runs take turns, and one that is waiting for its own can be cancelled. Throws DeviceError if
    /// a child of fork() asks for a device.
    [[nodiscard]] Turns::Turn take_turn(const RunOptions& options = {});

    /// Takes the turn, and returns once little is left of the work on resident images. Until then
    /// the wait can be cancelled, which leaves that work running.
    [[nodiscard]] Turns::Turn catch_up(const RunOptions& options);

    /// Plans the operation, asks `make_output` where its result goes, and runs it. After a fault in
    /// the driver it tries again with less memory, and then with plainer variants. Its last stage
    /// waits unless all ports are Placed. The caller holds the turn.
    void run(const Operation& operation, std::span<const ImageInfo> infos,
             std::span<const Input> inputs, const MakeOutput& make_output,
             const RunOptions& options);

    /// The same for an operation that gives a table.
    Table measure(const Operation& operation, std::span<const ImageInfo> infos,
                  std::span<const Input> inputs, const RunOptions& options);

    /// The type that pixels have on the device. Gives the notice or error about doubles.
    PixelType stored(PixelType type);

    /// The bytes of an image on the device. Throws OutOfMemory if no buffer can hold them.
    std::size_t resident_bytes(const ImageInfo& info);

    /// Room for a resident image.
    Placed allocate(const ImageInfo& info);

    /// Calls `action`, and once more with the pools trimmed if it runs out of memory.
    void with_room(const std::function<void()>& action);

    /// What its plans are made for, unless a variant is chosen or fails.
    [[nodiscard]] Target target() const { return {candidates({}).front(), doubles_}; }

    [[nodiscard]] std::size_t budget(const RunOptions& options = {}) const;
    [[nodiscard]] Backend& backend() const { return *backend_; }
    /// Throws InvalidArgument on the CPU path.
    [[nodiscard]] device::Device& device() const;
    [[nodiscard]] device::Counters& counters() const { return *counters_; }
    [[nodiscard]] std::vector<std::string> variants() const;

    /// Passes a notice on, the first time that it comes up.
    void notice(const std::string& words);
    /// Passes on a notice about the pixels of a run, which is news every time.
    void remark(const std::string& words) const;

private:
    /// Returns the plan that worked.
    std::shared_ptr<const Planner> run_variants(const Operation& operation,
                                                std::span<const ImageInfo> infos,
                                                std::span<const Input> inputs,
                                                const MakeOutput& make_output,
                                                const RunOptions& options);
    [[nodiscard]] std::shared_ptr<const Planner> make_plan(const RecentPlans::Request& request,
                                                           const Room& room) const;
    /// The tailored programs of a plan that are not compiled yet, unless the run is to wait for
    /// them.
    [[nodiscard]] std::vector<device::Program>
    not_worth_waiting_for(const Planner& planned, const RunOptions& options) const;
    [[nodiscard]] Allowance allowance(const RunOptions& options) const;
    void fall_back_to_float();
    [[nodiscard]] std::vector<const device::Tuning*> candidates(const std::string& variant) const;

    ContextOptions options_;
    std::shared_ptr<device::Counters> counters_;
    std::unique_ptr<Backend> backend_;
    std::vector<device::Tuning> tunings_;
    device::Tuning stand_in_; ///< The first of those, but with no tailored programs.
    bool doubles_;
    RecentPlans recent_; ///< Only those for a device, which a child of fork() cannot use anyway.
    Turns turns_;
    std::set<std::string> noticed_;
};

/// The way into Context and DeviceImage for the rest of the library.
struct Access {
    static Runtime& runtime(const Context& context) { return *context.runtime_; }
    static Context context(std::shared_ptr<Runtime> runtime) { return Context(std::move(runtime)); }
    static const auto& kind(const AnyImage& image) { return image.image_; }
    /// Throws InvalidArgument if the image is empty.
    static const Resident& resident(const DeviceImage& image);

    static DeviceImage image(Resident resident) {
        return DeviceImage(std::make_shared<Resident>(std::move(resident)));
    }

    /// An image made by the work enqueued so far.
    static DeviceImage image(const Context& context, ImageInfo info, Placed pixels);

    /// Runs an operation on resident images, into wherever `place` says.
    static DeviceImage run(const Context& context, const Operation& operation,
                           std::span<const DeviceImage> inputs,
                           const std::function<Placed(const ImageInfo&)>& place,
                           const RunOptions& options);
};

} // namespace climg::engine
