#include "core/fork.hpp"
#include "core/views.hpp"
#include "engine/runtime.hpp"
#include "python/binding.hpp"
#include "python/inputs.hpp"
#include "python/interpreter.hpp"
#include "python/stored.hpp"

#include <climg/context.hpp>

#include <nanobind/stl/vector.h>

#include <algorithm>
#include <chrono>

// Contexts and runs. Whatever may wait, for the device or for another thread, releases the GIL.

namespace climg::python {
namespace {

using namespace nb::literals;
using WithoutGil = nb::call_guard<Released>;

/// Notices arrive without the GIL, and wait here for the package to turn them into warnings.
class Notices {
public:
    void add(std::string_view notice) {
        const auto lock = hold_off_fork();
        waiting_.emplace_back(notice);
    }

    std::vector<std::string> take() {
        const auto lock = hold_off_fork();
        return std::exchange(waiting_, {});
    }

private:
    std::vector<std::string> waiting_;
};

struct PythonContext {
    PythonContext(const std::string& device, Precision precision, std::size_t memory)
        : context({.device = device,
                   .precision = precision,
                   .memory = memory,
                   .log = [sink = notices](std::string_view notice) { sink->add(notice); }}) {}
    PythonContext(const PythonContext&) = delete;
    PythonContext& operator=(const PythonContext&) = delete;

    /// Closing a device waits for its work, which must not hold up a script that Ctrl-C has ended.
    ~PythonContext() {
        if (Py_IsInitialized() == 0) {
            [[maybe_unused]] const auto* left_open = new (std::nothrow) Context(context);
        }
    }

    std::shared_ptr<Notices> notices = std::make_shared<Notices>();
    Context context;
};

/// Calls `call()` without the GIL, once the work that is queued before it is nearly done. Ctrl-C
/// ends the wait for that.
template <class Call> auto after_queued_work(engine::Runtime& runtime, const Call& call) {
    return interruptibly([&](const RunOptions& options) {
        const auto turn = runtime.catch_up(options);
        return call();
    });
}

engine::Runtime& runtime_of(const PythonContext& self) {
    return engine::Access::runtime(self.context);
}

engine::Runtime& runtime_of(const DeviceImage& image) {
    return *engine::Access::resident(image).runtime;
}

nb::object run(const PythonContext& self, const nb::tuple& described, const Arrays& arrays) {
    const Job job(described);
    const Inputs inputs(job, arrays, self.context);
    const auto to_image = [&](const RunOptions& options) {
        return self.context.run(job.operation, inputs.images(), options);
    };
    return to_array(interruptibly(to_image, job.progress), job.places, job.boolean);
}

void run_into(const PythonContext& self, const nb::tuple& described, const Arrays& arrays,
              nb::handle array) {
    const Job job(described);
    const Inputs inputs(job, arrays, self.context);
    const Pixels output(array, job.places, true);
    const auto to_view = [&](const RunOptions& options) {
        if (!inputs.hides_overlap(output.view())) {
            return self.context.run(job.operation, inputs.images(), output.view(), options);
        }
        Image result = Image::uninitialized(output.view().info());
        self.context.run(job.operation, inputs.images(), result.view(), options);
        copy(result, output.view());
    };
    interruptibly(to_view, job.progress);
}

void run_into_stored(const PythonContext& self, const nb::tuple& described, const Arrays& arrays,
                     nb::handle stored, nb::handle placement) {
    const Job job(described);
    const Inputs inputs(job, arrays, self.context);
    const auto sink = stored_sink(stored, placement, budget_of(self.context));
    const auto to_sink = [&](const RunOptions& options) {
        self.context.run(job.operation, inputs.images(), *sink, options);
    };
    interruptibly(to_sink, job.progress);
}

auto measure(const PythonContext& self, const nb::tuple& described, const Arrays& arrays) {
    const Job job(described);
    const Inputs inputs(job, arrays, self.context);
    const auto to_rows = [&](const RunOptions& options) {
        return self.context.measure(job.operation, inputs.images(), options);
    };
    return to_columns(interruptibly(to_rows, job.progress));
}

DeviceImage run_resident(const PythonContext& self, const Steps& steps,
                         std::vector<DeviceImage> inputs, nb::handle progress) {
    const Operation operation = to_operation(steps);
    while (inputs.size() > operation.arity()) {
        inputs.pop_back();
    }
    const auto enqueue = [&](const RunOptions& options) {
        return self.context.run(operation, inputs, options);
    };
    return interruptibly(enqueue, progress);
}

/// The mean time of a run in C++ alone, against which the binding's is measured.
double seconds_a_run(const PythonContext& self, const Steps& steps, const Arrays& arrays,
                     const Places& places, bool resident, int runs) {
    const Operation operation = to_operation(steps);
    std::vector<Pixels> pixels;
    std::vector<ConstImageView> views;
    for (const nb::handle array : arrays) {
        views.emplace_back(pixels.emplace_back(array, places, false).view());
    }
    const Released released;
    std::vector<DeviceImage> images;
    images.reserve(views.size());
    for (const ConstImageView& view : views) {
        images.push_back(self.context.upload(view));
    }
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < runs; ++i) {
        resident ? static_cast<void>(self.context.run(operation, images))
                 : static_cast<void>(self.context.run(operation, views));
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / runs;
}

DeviceImage upload(const PythonContext& self, nb::handle array, const Places& places,
                   nb::handle spacing, nb::handle metadata) {
    const Pixels pixels(array, places, false, to_metadata(metadata, spacing));
    return after_queued_work(runtime_of(self), [&] { return self.context.upload(pixels.view()); });
}

/// The same pixels with another shape or other metadata.
DeviceImage relabelled(const DeviceImage& image, const ImageInfo& info) {
    if (info.type != image.type() || info.bytes() != image.info().bytes()) {
        throw InvalidArgument(text("cannot relabel ", image.shape(), " ", image.type(), " as ",
                                   info.shape, " ", info.type));
    }
    engine::Resident resident = engine::Access::resident(image);
    resident.info = info;
    return engine::Access::image(std::move(resident));
}

void bind_devices(nb::module_& module) {
    nb::class_<DeviceInfo>(module, "Device",
                           "An OpenCL device, or the CPU path. Sizes are in bytes.")
        .def_ro("index", &DeviceInfo::index, "Its place in `devices()`, or -1.")
        .def_prop_ro("kind", [](const DeviceInfo& device) { return to_string(device.kind); })
        .def_ro("name", &DeviceInfo::name)
        .def_ro("platform", &DeviceInfo::platform)
        .def_ro("vendor", &DeviceInfo::vendor)
        .def_ro("version", &DeviceInfo::version)
        .def_ro("driver", &DeviceInfo::driver)
        .def_ro("compute_units", &DeviceInfo::compute_units)
        .def_ro("memory", &DeviceInfo::memory)
        .def_ro("largest_buffer", &DeviceInfo::largest_buffer, "The limit on a `DeviceArray`.")
        .def_ro("has_double", &DeviceInfo::has_double)
        .def_ro("shares_memory", &DeviceInfo::shares_memory)
        .def("__repr__", [](const DeviceInfo& device) {
            return text("<climg.Device ", device.index, ": ", device.name, " (", device.kind, ")>");
        });
    module.def("devices", &devices, WithoutGil(), "List the usable OpenCL devices, best first.");

    nb::class_<Statistics>(module, "Statistics", "What has been done on a device.")
        .def_ro("bytes_uploaded", &Statistics::bytes_uploaded)
        .def_ro("bytes_downloaded", &Statistics::bytes_downloaded)
        .def_ro("bytes_staged", &Statistics::bytes_staged)
        .def_ro("bytes_wrapped", &Statistics::bytes_wrapped)
        .def_ro("allocations", &Statistics::allocations)
        .def_ro("bytes_held", &Statistics::bytes_held)
        .def_ro("peak_bytes_held", &Statistics::peak_bytes_held)
        .def_ro("compiles", &Statistics::compiles)
        .def_ro("compile_seconds", &Statistics::compile_seconds)
        .def_ro("launches", &Statistics::launches)
        .def_ro("tiles", &Statistics::tiles)
        .def_ro("retries", &Statistics::retries)
        .def_ro("bytes_planned", &Statistics::bytes_planned)
        .def_ro("bytes_least", &Statistics::bytes_least);
}

void bind_images(nb::module_& module) {
    using Self = const DeviceImage&;
    nb::class_<DeviceImage>(module, "Image")
        .def_prop_ro("info", &DeviceImage::info)
        .def("shape_at",
             [](Self self, const Places& places) { return shape_at(self.shape(), places); })
        .def("relabel", relabelled)
        .def("download",
             [](Self self, const Places& places, bool boolean) {
                 Image image = after_queued_work(runtime_of(self), [&] { return self.download(); });
                 return to_array(std::move(image), places, boolean);
             })
        .def("download_into", [](Self self, nb::handle array, const Places& places) {
            const Pixels output(array, places, true);
            after_queued_work(runtime_of(self), [&] { self.download(output.view()); });
        });
}

} // namespace

Context context_of(nb::handle context) {
    return nb::cast<const PythonContext&>(context).context;
}

void bind_contexts(nb::module_& module) {
    bind_devices(module);
    bind_images(module);

    nb::enum_<Precision>(module, "Precision")
        .value("AUTO", Precision::automatic)
        .value("FLOAT", Precision::float32)
        .value("DOUBLE", Precision::float64);

    using Self = const PythonContext&;
    nb::class_<PythonContext>(module, "Context")
        .def(nb::init<const std::string&, Precision, std::size_t>(), WithoutGil())
        .def_prop_ro("device", [](Self self) { return self.context.device(); })
        .def("notices", [](Self self) { return self.notices->take(); })
        .def("run", run)
        .def("run_into", run_into)
        .def("run_into_stored", run_into_stored)
        .def("measure", measure)
        .def("run_resident", run_resident, "steps"_a, "images"_a, "progress"_a.none())
        .def("seconds_a_run", seconds_a_run)
        .def("upload", upload, "array"_a, "places"_a, "spacing"_a.none(), "metadata"_a.none())
        .def("synchronize",
             [](Self self) {
                 after_queued_work(runtime_of(self), [&] { self.context.synchronize(); });
             })
        .def(
            "wait_for_compiler", [](Self self) { self.context.wait_for_compiler(); }, WithoutGil())
        .def(
            "trim", [](Self self) { self.context.trim(); }, WithoutGil())
        .def(
            "statistics", [](Self self) { return self.context.statistics(); }, WithoutGil());
}

} // namespace climg::python
