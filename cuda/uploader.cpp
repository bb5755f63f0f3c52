#include "cuda/uploader.h"

#include <algorithm>
#include <cstring>

#include "core/parallel.h"

namespace depthscope::cuda {
namespace {

// The start of each slot, which leaves the images aligned.
constexpr size_t motion_bytes = 256;
static_assert(sizeof(Motion) <= motion_bytes);

size_t staged_bytes(const RawView& raw) {
  return round_up(staged_pitch(raw) * raw.size.height, size_t{256});
}

// One core copies more slowly than the bus does.
void stage(const RawView& raw, std::byte* to) {
  constexpr int strip_rows = 128;
  const size_t pitch = staged_pitch(raw);
  parallel_for(divide_up(raw.size.height, strip_rows), [&](int strip, int /*worker*/) {
    const int end = lesser((strip + 1) * strip_rows, raw.size.height);
    for (int y = strip * strip_rows; y < end; ++y) {
      std::memcpy(to + y * pitch, raw.row(y), raw.row_bytes());
    }
  });
}

}  // namespace

Uploader::~Uploader() { drain(stream_.get(), copied_); }

int Uploader::send(const Frame& frame, const Motion& motion, Binding& binding) {
  const int slot_index = next_slot_;
  Slot& slot = slots_[slot_index];
  const std::vector<Step>& steps = binding.plan().steps;
  size_t total = motion_bytes;
  for (const Step& step : steps) {
    if (const RawView* raw = ingested_image(step, frame)) total += staged_bytes(*raw);
  }
  check(cudaEventSynchronize(slot.sent.get()), "upload a frame");
  if (total > slot.bytes) make_room(slot, total);

  wait_in_stream(stream_.get(), slot.consumed);
  send_motion(motion, binding, slot);
  size_t offset = motion_bytes;
  for (size_t step = 0; step < steps.size(); ++step) {
    const RawView* raw = ingested_image(steps[step], frame);
    if (raw == nullptr) continue;
    std::byte *host = slot.host.get() + offset, *device = slot.device.get() + offset;
    if (raw->is_on_device) {
      copy_within_device(*raw, slot, device);
    } else {
      stage(*raw, host);
      check(
          cudaMemcpyAsync(device, host, staged_bytes(*raw), cudaMemcpyHostToDevice, stream_.get()),
          "upload a frame");
    }
    binding.calls()[step].raw = {device, raw->size, staged_pitch(*raw), raw->format};
    offset += staged_bytes(*raw);
  }
  record(slot.sent, stream_.get());
  wait_in_stream(kernel_stream_, slot.sent);
  next_slot_ = (next_slot_ + 1) % slot_count;
  return slot_index;
}

void Uploader::send_motion(const Motion& motion, Binding& binding, const Slot& slot) {
  const std::vector<Step>& steps = binding.plan().steps;
  if (std::ranges::none_of(steps, &Step::reads_motion)) return;
  std::memcpy(slot.host.get(), &motion, sizeof motion);
  check(cudaMemcpyAsync(slot.device.get(), slot.host.get(), sizeof motion, cudaMemcpyHostToDevice,
                        stream_.get()),
        "upload a pose");
  for (size_t step = 0; step < steps.size(); ++step) {
    if (!steps[step].reads_motion) continue;
    binding.calls()[step].motion = reinterpret_cast<const Motion*>(slot.device.get());
  }
}

// On the owner's stream, which orders it both after the image is made and before it is overwritten.
void Uploader::copy_within_device(const RawView& raw, const Slot& slot, std::byte* to) {
  const auto owners = static_cast<cudaStream_t>(raw.stream);
  wait_in_stream(owners, slot.consumed);
  check(cudaMemcpy2DAsync(to, staged_pitch(raw), raw.data, raw.pitch, raw.row_bytes(),
                          raw.size.height, cudaMemcpyDeviceToDevice, owners),
        "copy a frame");
  record(copied_, owners);
  wait_in_stream(stream_.get(), copied_);
}

void Uploader::make_room(Slot& slot, size_t bytes) {
  check(cudaEventSynchronize(slot.consumed.get()), "run the passes");
  slot.bytes = 0;
  slot.host = allocate_pinned(bytes);
  slot.device = allocate_device(bytes);
  slot.bytes = bytes;
}

}  // namespace depthscope::cuda
