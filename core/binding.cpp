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

void Binding::load(std::shared_ptr<const Plan> plan, std::span<const StepTypes> kernels) {
  schedule_ = make_schedule(*plan, kernels);
  plan_ = std::move(plan);
  place_buffers();
  place_tables();
  place_history();
  calls_ = {bind(0), bind(1)};
}

void Binding::place_buffers() {
  std::vector<Buffer> placed;
  for (const size_t bytes : schedule_.buffer_bytes) {
    const auto spare = std::ranges::find(buffers_, bytes, &Buffer::bytes);
    placed.push_back(spare == buffers_.end() ? Buffer{nullptr, bytes} : std::exchange(*spare, {}));
  }
  buffers_ = std::move(placed);  // frees what is left over before anything new is taken
  for (Buffer& buffer : buffers_)
    if (!buffer.memory) buffer.memory = memory_.allocate(buffer.bytes);
}

void Binding::place_tables() {
  std::map<uint64_t, Buffer> placed;
  for (const Step& step : plan_->steps) {
    for (const Table& table : step.tables) {
      placed.insert(tables_.extract(table.key));
      if (placed.contains(table.key)) continue;
      const size_t bytes = table.bytes->size();
      const Buffer& buffer = placed[table.key] = {memory_.allocate(bytes), bytes};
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

std::vector<Call> Binding::bind(int parity) const {
  std::vector<PlaneView> planes(plan_->planes.size());
  std::vector<Call> calls;
  for (const Step& step : plan_->steps) {
    Call& call = calls.emplace_back();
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
    planes[step.output] = call.out;
    for (size_t i = 0; i < step.inputs.size(); ++i)
      if (step.inputs[i] != no_plane) call.in.at(i) = planes[step.inputs[i]];
    for (size_t i = 0; i < step.tables.size(); ++i)
      call.tables.at(i) = tables_.at(step.tables[i].key).memory.get();
    call.parameter_block = step.parameters.data();
  }
  return calls;
}

PlaneView Binding::wanted_plane(PlaneId plane) const {
  for (size_t i = 0; plan_ && i < plan_->steps.size(); ++i)
    if (plan_->steps[i].output == plane && plan_->planes[plane].is_wanted)
      return calls_[parity_][i].out;
  fail("a plane can be read only if the plan was asked to keep it");
}

std::vector<StepHistory> Binding::save_history() const {
  std::vector<StepHistory> saved;
  for (size_t i = 0; i < calls_[parity_].size(); ++i) {
    const Step& step = plan_->steps[i];
    if (step.history.empty()) continue;
    StepHistory& history = saved.emplace_back(StepHistory{step.fingerprint});
    for (size_t k = 0; k < step.history.size(); ++k) {
      const PlaneView& plane = calls_[parity_][i].before[k];
      memory_.download(plane, history.planes.emplace_back(plane.kind, plane.size).view());
    }
  }
  return saved;
}

void Binding::restore_history(const std::vector<StepHistory>& history) {
  for (size_t i = 0; i < calls_[parity_].size(); ++i) {
    const Step& step = plan_->steps[i];
    const Call& call = calls_[parity_][i];
    const auto saved = std::ranges::find(history, step.fingerprint, &StepHistory::fingerprint);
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
