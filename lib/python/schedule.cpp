#include "engine/schedule.hpp"

#include "engine/task.hpp"
#include "python/binding.hpp"
#include "python/interpreter.hpp"

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>

// The engine's Schedule and Task, for Dask. What passes between tasks is NumPy arrays and bytes.

namespace climg::python {
namespace {

using engine::Schedule;
using engine::Task;

/// A region's origin and shape.
using Box = std::pair<Five, Five>;
/// The parts of an image that a task was sent: the origin, pixels and places of each.
using Parts = std::vector<std::tuple<Five, nb::object, Places>>;
/// By the numbers of the sources. One that is not read may be left out.
using PartsByStage = std::map<std::size_t, Parts>;
/// Tallies.
using Packed = std::map<std::pair<Index, Index>, nb::bytes>;

Region to_region(const Box& box) {
    return {from_five<Position>(box.first), from_five<Shape>(box.second)};
}

auto to_boxes(const std::map<std::size_t, Region>& regions) {
    using Tuple = decltype(to_tuple(Shape()));
    std::map<std::size_t, std::pair<Tuple, Tuple>> boxes;
    for (const auto& [stage, region] : regions) {
        boxes.try_emplace(stage, to_tuple(region.origin), to_tuple(region.shape));
    }
    return boxes;
}

Packed pack(const engine::Tallies& tallies) {
    Packed packed;
    for (const auto& [volume, tally] : tallies) {
        packed.try_emplace(volume, tally.data(), std::span(tally).size_bytes());
    }
    return packed;
}

engine::Tallies unpack(const Packed& packed) {
    engine::Tallies tallies;
    for (const auto& [volume, bytes] : packed) {
        engine::Tally& tally = tallies[volume];
        tally.resize(bytes.size() / sizeof(std::uint64_t));
        const auto words = std::as_writable_bytes(std::span(tally));
        std::copy_n(static_cast<const std::byte*>(bytes.data()), words.size(), words.begin());
    }
    return tallies;
}

/// The sources of one task.
class Received {
public:
    Received() = default;

    Received(const Task& task, const PartsByStage& parts) {
        for (const auto& [stage, info] : task.sources()) {
            const auto found = parts.find(stage);
            add(info, found != parts.end() ? found->second : Parts());
        }
    }

    Source& add(const ImageInfo& info, const Parts& parts) {
        Pieces pieces{info, {}};
        for (const auto& [origin, array, places] : parts) {
            pieces.blocks.emplace_back(from_five<Position>(origin), Pixels(array, places, false));
        }
        return sources_.emplace_back(*owned_.emplace_back(to_source(std::move(pieces))));
    }

    /// Joins states of slabs, which have five axes, along the reduced one.
    Source& add_states(const Task& task, const Box& box, const std::vector<nb::object>& states) {
        const auto axis = static_cast<std::size_t>(task.axis());
        const auto count = static_cast<Index>(states.size());
        const ImageInfo info = task.states(count);
        Parts parts;
        Five origin = box.first;
        origin.at(axis) = 0;
        for (const nb::object& state : states) {
            parts.emplace_back(origin, state, all_places());
            origin.at(axis) += info.shape[task.axis()] / count;
        }
        return add(info, parts);
    }

    [[nodiscard]] const Task::Sources& sources() const { return sources_; }

private:
    std::vector<std::unique_ptr<Source>> owned_;
    Task::Sources sources_;
};

/// An array with five axes, from the image that `make(options)` gives.
template <class Make> nb::object array_from(const Make& make) {
    return to_array(interruptibly(make), all_places(), false);
}

void open_task(Task* self, nb::handle context, const Steps& steps, std::vector<ImageInfo> inputs,
               const engine::Room& room, std::size_t stage,
               const std::vector<std::pair<std::size_t, Packed>>& findings) {
    Task::Findings known;
    for (const auto& [fold, results] : findings) {
        known[fold].merge(unpack(results));
    }
    new (self) Task(context_of(context), to_operation(steps), std::move(inputs), room, stage,
                    std::move(known));
}

template <auto Member>
nb::object from_parts(const Task& task, const Box& box, const PartsByStage& parts) {
    const Received received(task, parts);
    return array_from([&](const RunOptions& options) {
        return (task.*Member)(to_region(box), received.sources(), options);
    });
}

template <auto Member>
nb::object from_states(const Task& task, const Box& box, const std::vector<nb::object>& states) {
    Received received;
    Source& joined = received.add_states(task, box, states);
    return array_from(
        [&](const RunOptions& options) { return (task.*Member)(to_region(box), joined, options); });
}

Packed tally(const Task& task, const Box& box, const PartsByStage& parts) {
    const Received received(task, parts);
    return pack(interruptibly([&](const RunOptions& options) {
        return task.tally(to_region(box), received.sources(), options);
    }));
}

Packed add_tallies(const Task& task, const std::vector<Packed>& parts) {
    std::vector<engine::Tallies> tallies(parts.size());
    std::transform(parts.begin(), parts.end(), tallies.begin(), unpack);
    return pack(task.add(std::move(tallies)));
}

} // namespace

void bind_schedules(nb::module_& module) {
    using Stage = Schedule::Stage;
    nb::enum_<Stage::Kind>(module, "StageKind")
        .value("INPUT", Stage::Kind::input)
        .value("IMAGE", Stage::Kind::image)
        .value("LOOP", Stage::Kind::loop)
        .value("SLABS", Stage::Kind::slabs)
        .value("FOLD", Stage::Kind::fold);
    nb::class_<Stage>(module, "Stage")
        .def_ro("kind", &Stage::kind)
        .def_ro("info", &Stage::info)
        .def_prop_ro("domain", [](const Stage& stage) { return to_tuple(stage.domain); })
        .def_ro("sources", &Stage::sources)
        .def_prop_ro("axis", [](const Stage& stage) { return static_cast<int>(stage.axis); })
        .def_ro("pools_frames", &Stage::pools_frames);
    nb::class_<engine::Room>(module, "Room")
        .def("__init__", [](engine::Room* self, std::size_t bytes, const Five& chunk) {
            new (self) engine::Room(bytes, from_five<Shape>(chunk));
        });
    nb::class_<Schedule>(module, "Schedule")
        .def("__init__",
             [](Schedule* self, const Steps& steps, const std::vector<ImageInfo>& inputs,
                const engine::Room& room) {
                 new (self) Schedule(to_operation(steps), inputs, room);
             })
        .def_prop_ro("stages", &Schedule::stages, nb::rv_policy::copy)
        .def("windows",
             [](const Schedule& self, std::size_t stage, const Box& box) {
                 return to_boxes(self.windows(stage, to_region(box)));
             })
        .def("findings", [](const Schedule& self, std::size_t stage, const Box& box) {
            return to_boxes(self.findings(stage, to_region(box)));
        });

    nb::class_<Task>(module, "Task")
        .def("__init__", open_task)
        .def("compute", from_parts<&Task::compute>)
        .def("gather", from_parts<&Task::gather>)
        .def("merge", from_states<&Task::merge>)
        .def("finish", from_states<&Task::finish>)
        .def("tally", tally)
        .def("add", add_tallies)
        .def("conclude", [](const Task& self,
                            const Packed& totals) { return pack(self.conclude(unpack(totals))); })
        .def("table", [](const Task& self) { return to_columns(self.table()); });
}

} // namespace climg::python
