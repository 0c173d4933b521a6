#include "engine/picking.hpp"

#include "engine/parts.hpp"

namespace climg::engine {
namespace {

class PickedSource final : public Source {
public:
    PickedSource(Source& whole, const Lattice& planes, ImageInfo info)
        : whole_(whole), planes_(planes), info_(std::move(info)) {}

    [[nodiscard]] const ImageInfo& info() const override { return info_; }
    [[nodiscard]] std::size_t working_memory() const override { return whole_.working_memory(); }
    [[nodiscard]] std::size_t cached_bytes() const override { return whole_.cached_bytes(); }
    [[nodiscard]] Shape block() const override { return where_neighbours(whole_.block()); }

    void read(const Position& origin, const ImageView& pixels) override {
        const Grid parts{pixels.shape(), where_neighbours(pixels.shape())};
        for (Index number = 0; number < parts.count(); ++number) {
            const Region part = parts[number];
            whole_.read(planes_.place(origin + part.origin), pixels.crop(part));
        }
    }

private:
    /// The shape, but 1 along the axes on which planes are skipped.
    [[nodiscard]] Shape where_neighbours(Shape shape) const {
        for (const Axis axis : all_axes) {
            shape[axis] = planes_.step[axis] == 1 ? shape[axis] : 1;
        }
        return shape;
    }

    Source& whole_;
    Lattice planes_;
    ImageInfo info_;
};

/// Whether reading these planes one by one would decode a block several times.
bool share_blocks(const Input& port, const Lattice& planes) {
    Source* const* source = std::get_if<Source*>(&port);
    if (source == nullptr || (*source)->cached_bytes() > 0) {
        return false;
    }
    const Shape block = (*source)->block();
    return std::any_of(all_axes.begin(), all_axes.end(), [&](Axis axis) {
        return planes.step[axis] != 1 && block[axis] > std::abs(planes.step[axis]);
    });
}

/// The node whose step is the only one to read an input, if that skips planes which cost something.
const Node* picker_of(const Backend& backend, const Planner& plan, const Job& job,
                      std::size_t input) {
    const Input& port = job.inputs[input];
    if (std::holds_alternative<Placed>(port) ||
        (std::holds_alternative<ConstImageView>(port) && backend.info().shares_memory)) {
        return nullptr;
    }
    const Node* picker = nullptr;
    for (std::size_t id = plan.input_count(); id < plan.nodes().size(); ++id) {
        const Step& step = plan.step_of(plan.nodes()[id]);
        if (std::count(step.inputs.begin(), step.inputs.end(), &plan.nodes()[input]) > 0) {
            if (picker != nullptr || !step.picking || share_blocks(port, step.picking->planes)) {
                return nullptr;
            }
            picker = &plan.nodes()[id];
        }
    }
    return picker;
}

} // namespace

bool Picked::helps(const Backend& backend, const Planner& plan, const Job& job) {
    for (std::size_t input = 0; input < plan.input_count(); ++input) {
        if (picker_of(backend, plan, job, input) != nullptr) {
            return true;
        }
    }
    return false;
}

Picked::Picked(const Backend& backend, const Planner& plan, Job job) : job_(std::move(job)) {
    std::vector<const Node*> pickers;
    std::vector<ImageInfo> infos;
    for (std::size_t input = 0; input < plan.input_count(); ++input) {
        const Node* picker = pickers.emplace_back(picker_of(backend, plan, job_, input));
        ImageInfo& info = infos.emplace_back(plan.nodes()[input].info);
        if (picker == nullptr) {
            continue;
        }
        const Lattice& planes = plan.step_of(*picker).picking->planes;
        info = {.shape = planes.shape, .type = info.type};
        Input& port = job_.inputs[input];
        if (const auto* view = std::get_if<ConstImageView>(&port)) {
            port = ConstImageView(view->data(planes.first), info, planes.strides(view->strides()));
        } else {
            sources_.push_back(
                std::make_unique<PickedSource>(*std::get<Source*>(port), planes, info));
            port = sources_.back().get();
        }
    }

    Planner& changed = plan_.emplace(plan.target(), infos);
    Counterparts counterparts(plan.nodes().size());
    for (std::size_t input = 0; input < plan.input_count(); ++input) {
        counterparts[input] = &changed.nodes()[input];
        if (const Node* picker = pickers[input]) {
            counterparts[picker->id] =
                &plan.step_of(*picker).picking->rest(changed, *counterparts[input]);
        }
    }
    graft(changed, plan, plan.nodes().back(), counterparts);
}

} // namespace climg::engine
