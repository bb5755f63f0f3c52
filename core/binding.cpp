#include "core/binding.h"

#include <algorithm>
#include <utility>

#include "core/error.h"

namespace depthscope {
namespace {

PlaneView padded_view(Kind kind, Size size, void* data) {
  return {kind, size, data, padded_pitch(kind, size)};
}

}  // namespace

Binding::Binding(Memory& memory)
    : memory_(memory), spares_([&memory](size_t bytes) { return memory.allocate(bytes); }) {}

void Binding::load(std::shared_ptr<const Plan> plan, std::span<const StepTypes> kernels) {
  schedule_ = make_schedule(*plan, kernels);
  plan_ = std::move(plan);
  place_buffers();
  place_tables();
  place_history();
  place_objects();
  spares_.on_load();
  for (const int parity : {0, 1}) {
    calls_[parity].assign(plan_->steps.size(), {});
    bind(parity);
  }
}

void Binding::place_buffers() {
  std::vector<Allocation> placed;
  for (const size_t bytes : schedule_.buffer_bytes) {
    const auto spare = std::ranges::find(buffers_, bytes, &Allocation::bytes);
    placed.push_back(spare == buffers_.end() ? Allocation{nullptr, bytes}
                                             : std::exchange(*spare, {}));
  }
  buffers_ = std::move(placed);  // frees what is left over before anything new is taken
  for (Allocation& buffer : buffers_)
    if (!buffer.memory) buffer.memory = memory_.allocate(buffer.bytes);
}

void Binding::place_tables() {
  std::map<uint64_t, Allocation> placed;
  for (const Step& step : plan_->steps) {
    for (const Table& table : step.tables) {
      placed.insert(tables_.extract(table.key));
      if (placed.contains(table.key)) continue;
      const size_t bytes = table.bytes->size();
      const Allocation& buffer = placed[table.key] = {memory_.allocate(bytes), bytes};
      // Tables are whole floats or words, so one goes as a single row of them.
      const Size row{static_cast<int>(bytes / 4), 1};
      memory_.upload({Kind::field, row, const_cast<std::byte*>(table.bytes->data()), bytes},
                     {Kind::field, row, buffer.memory.get(), bytes});
    }
  }
  tables_ = std::move(placed);
}

void Binding::place_history() {
  std::map<uint64_t, History> placed;
  for (const Step& step : plan_->steps) {
    if (step.history.empty()) continue;
    const Camera& camera = plan_->planes[step.output].camera;
    auto kept = history_.extract(step.entry_id);
    if (kept && kept.mapped().kinds == step.history && is_same_view(kept.mapped().camera, camera)) {
      kept.mapped().camera = camera;
      placed.insert(std::move(kept));
      continue;
    }
    if (placed.contains(step.entry_id)) fail("two passes of type {} share one id", step.type);
    History& history = placed[step.entry_id] = {step.history, camera};
    for (auto& side : history.sides) {
      for (const Kind kind : step.history) {
        const size_t bytes = padded_view(kind, camera.size, nullptr).bytes();
        side.push_back({memory_.allocate(bytes), bytes});
      }
    }
  }
  history_ = std::move(placed);
}

void Binding::place_objects() {
  std::map<uint64_t, Object> placed;
  for (const Step& step : plan_->steps) {
    if (!step.object) continue;
    const Camera& camera = plan_->planes[step.output].camera;
    Object& known = objects_[step.entry_id];
    const bool fits =
        known.object && known.key == step.object->key && is_same_view(known.camera, camera);
    placed[step.entry_id] = {step.object->key, camera,
                             fits ? std::move(known.object) : step.object->make()};
  }
  objects_ = std::move(placed);
}

void Binding::bind(int parity) {
  planes_.resize(plan_->planes.size());
  auto next = calls_[parity].begin();
  for (const Step& step : plan_->steps) {
    Call& call = *next++;
    const PlaneInfo& output = plan_->planes[step.output];
    const Size size = output.camera.size;
    for (size_t i = 0; i < step.history.size(); ++i) {
      const auto& sides = history_.at(step.entry_id).sides;
      call.before.at(i) = padded_view(step.history[i], size, sides[parity][i].memory.get());
      call.after.at(i) = padded_view(step.history[i], size, sides[parity ^ 1][i].memory.get());
    }
    const int buffer = schedule_.buffer_of_plane[step.output];
    call.out = padded_view(output.kind, size, buffer < 0 ? nullptr : buffers_[buffer].memory.get());
    if (step.output_is_history) call.out = call.after[0];
    planes_[step.output] = call.out;
    for (size_t i = 0; i < step.inputs.size(); ++i)
      if (step.inputs[i] != no_plane) call.in.at(i) = planes_[step.inputs[i]];
    for (size_t i = 0; i < step.tables.size(); ++i)
      call.tables.at(i) = tables_.at(step.tables[i].key).memory.get();
    call.parameter_block = step.parameters.data();
  }
}

Result Binding::wanted_plane(PlaneId plane) const {
  for (size_t i = 0; plan_ && i < plan_->steps.size(); ++i) {
    const Step& step = plan_->steps[i];
    if (step.output != plane || !plan_->planes[plane].is_wanted) continue;
    const Allocation& buffer = step.output_is_history
                                   ? history_.at(step.entry_id).sides[parity_ ^ 1][0]
                                   : buffers_[schedule_.buffer_of_plane[plane]];
    return {calls_[parity_][i].out, buffer.memory};
  }
  fail("a plane can be read only if the plan was asked to keep it");
}

void Binding::replace_lent_buffers() {
  spares_.on_run();
  replace_lent(parity_ ^ 1);
}

void Binding::replace_lent(int history_side) {
  bool has_replaced = false;
  const auto replace = [&](Allocation& buffer) {
    if (!buffer.is_lent()) return;
    spares_.give_back(std::exchange(buffer, spares_.take(buffer.bytes)));
    has_replaced = true;
  };
  std::ranges::for_each(buffers_, replace);
  for (auto& [id, history] : history_) std::ranges::for_each(history.sides[history_side], replace);
  if (!has_replaced) return;
  bind(0);
  bind(1);
}

RawView Binding::run_object(int step, const Call& on_host, const Pace& pace) {
  StageObject& object = *objects_.at(plan_->steps[step].entry_id).object;
  object.set_pace(pace);
  const RawView image = object.run(on_host);
  if (image.size != on_host.out.size)
    fail("a pass gave an image of {}x{} in place of {}x{}", image.size.width, image.size.height,
         on_host.out.size.width, on_host.out.size.height);
  return image;
}

Lag Binding::lag() const {
  Lag most = Lag::none;
  for (const auto& [id, placed] : objects_)
    if (placed.object) most = std::max(most, placed.object->lag());
  return most;
}

void Binding::advance() {
  parity_ ^= 1;
  for (auto& [id, placed] : objects_) placed.object->advance();
}

std::vector<StepHistory> Binding::save_history() const {
  std::vector<StepHistory> saved;
  for (size_t i = 0; i < calls_[parity_].size(); ++i) {
    const Step& step = plan_->steps[i];
    if (!step.is_stateful()) continue;
    StepHistory& history = saved.emplace_back(StepHistory{step.fingerprint});
    if (step.object && step.object->replay == Replay::from_checkpoint)
      history.object = objects_.at(step.entry_id).object->save();
    for (size_t k = 0; k < step.history.size(); ++k) {
      const PlaneView& plane = calls_[parity_][i].before[k];
      memory_.download(plane, history.planes.emplace_back(plane.kind, plane.size).view());
    }
  }
  return saved;
}

void Binding::restore_history(const std::vector<StepHistory>& history) {
  replace_lent(parity_);
  for (size_t i = 0; i < calls_[parity_].size(); ++i) {
    const Step& step = plan_->steps[i];
    const Call& call = calls_[parity_][i];
    const auto saved = std::ranges::find(history, step.fingerprint, &StepHistory::fingerprint);
    if (step.object)
      objects_.at(step.entry_id)
          .object->restore(saved == history.end() ? std::span<const std::byte>() : saved->object);
    for (size_t k = 0; k < step.history.size(); ++k) {
      if (saved != history.end() && saved->planes.at(k).view().size == call.before[k].size) {
        memory_.upload(saved->planes[k].view(), call.before[k]);
      } else {
        memory_.clear(call.before[k].data, call.before[k].bytes());
      }
    }
  }
}

}  // namespace depthscope
