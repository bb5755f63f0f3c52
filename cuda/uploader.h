#pragma once

#include "core/binding.h"
#include "cuda/handles.h"

namespace depthscope::cuda {

// Rows are copied on their way to the GPU anyway, so they are padded for wide loads for free.
inline size_t staged_pitch(const RawView& raw) {
  return round_up(raw.size.width, 16) * raw.format.pixel_bytes();
}

// Carries raw frames to the GPU on a stream of its own. There are two slots, so one frame travels
// while the kernels read the one before.
class Uploader {
 public:
  static constexpr int slot_count = 2;

  explicit Uploader(cudaStream_t kernel_stream) : kernel_stream_(kernel_stream) {}
  ~Uploader();

  // Sends the images and the pose that the plan reads, points the calls at them, and makes the
  // kernels' stream wait for them. Returns the slot.
  int send(const Frame& frame, const Motion& motion, Binding& binding);
  // Call once the kernels that read the slot are queued.
  void release(int slot) { record(slots_[slot].consumed, kernel_stream_); }
  [[nodiscard]] bool is_consumed(int slot) const { return has_happened(slots_[slot].consumed); }

 private:
  struct Slot {
    PinnedBytes host;
    DeviceBytes device;
    size_t bytes = 0;
    Event sent = make_event();
    Event consumed = make_event();
  };

  void send_motion(const Motion& motion, Binding& binding, const Slot& slot);
  void copy_within_device(const RawView& raw, const Slot& slot, std::byte* to);
  void make_room(Slot& slot, size_t bytes);

  cudaStream_t kernel_stream_;
  Stream stream_ = make_stream();
  Event copied_ = make_event();
  std::array<Slot, slot_count> slots_;
  int next_slot_ = 0;
};

}  // namespace depthscope::cuda
