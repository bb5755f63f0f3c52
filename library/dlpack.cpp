#include "library/dlpack.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "core/error.h"
#include "cuda/wait.h"
#include "io/image/image.h"

namespace depthscope::library {
namespace {

// In the order of Sample.
constexpr std::array<DLDataType, 5> sample_types{
    {{kDLUInt, 8, 1}, {kDLUInt, 16, 1}, {kDLInt, 32, 1}, {kDLFloat, 32, 1}, {kDLFloat, 64, 1}}};

Sample sample_of(DLDataType type) {
  const auto* found = std::ranges::find_if(sample_types, [&](DLDataType known) {
    return known.code == type.code && known.bits == type.bits && known.lanes == type.lanes;
  });
  if (found == sample_types.end())
    fail("its type must be uint8, uint16, int32, float32 or float64; convert it first");
  return static_cast<Sample>(found - sample_types.begin());
}

struct Loan {
  Array array;  // with strides in elements
  DLManagedTensor tensor{};
};

struct Returns {
  std::mutex mutex;
  std::vector<Array> arrays;
};

// Never destroyed, as a borrower may outlast this library's statics.
Returns& returns() {
  static auto* const all = new Returns;
  return *all;
}

void end_loan(DLManagedTensor* tensor) {
  const std::unique_ptr<Loan> loan(static_cast<Loan*>(tensor->manager_ctx));
  if (!loan->array.is_on_device()) return;
  const std::scoped_lock lock(returns().mutex);
  returns().arrays.push_back(std::move(loan->array));
}

}  // namespace

Array array_of(const RawView& pixels, std::shared_ptr<const void> owner, int gpu) {
  const auto [sample, channels, unit, invalid] = pixels.format;
  Array array{
      const_cast<std::byte*>(pixels.data),
      pixels.is_on_device ? DLDevice{kDLCUDA, gpu} : DLDevice{kDLCPU, 0},
      sample_types.at(static_cast<size_t>(sample)),
      {pixels.size.height, pixels.size.width},
      {static_cast<int64_t>(pixels.pitch), static_cast<int64_t>(pixels.format.pixel_bytes())},
      std::move(owner)};
  if (channels != Channels::grey) {
    array.shape.push_back(channel_count(channels));
    array.strides.push_back(static_cast<int64_t>(sample_bytes(sample)));
  }
  return array;
}

Array array_of(const Result& plane, int gpu) {
  const RawFormat format = plane.kind == Kind::color  ? RawFormat{Sample::u8, Channels::rgba}
                           : plane.kind == Kind::mask ? RawFormat{Sample::u8}
                                                      : RawFormat{Sample::f32};
  Array array =
      array_of({plane.row(0), plane.size, plane.pitch, format, plane.place == Place::device},
               plane.owner, gpu);
  if (plane.kind == Kind::tensor) {
    array.shape.insert(array.shape.begin(), 3);
    array.strides.insert(array.strides.begin(), array.strides[0] * plane.size.height);
  }
  return array;
}

Array array_of(DLManagedTensor* tensor) {
  const DLTensor& given = tensor->dl_tensor;
  Array array{static_cast<std::byte*>(given.data) + given.byte_offset,
              given.device,
              given.dtype,
              {given.shape, given.shape + given.ndim},
              std::vector<int64_t>(given.ndim),
              std::shared_ptr<DLManagedTensor>(tensor, [](DLManagedTensor* done) {
                if (done->deleter != nullptr) done->deleter(done);
              })};
  int64_t packed = 1;
  for (int axis = given.ndim - 1; axis >= 0; packed *= given.shape[axis--])
    array.strides[axis] =
        (given.strides != nullptr ? given.strides[axis] : packed) * (given.dtype.bits / 8);
  return array;
}

RawView image_in(const Array& array, bool is_bgr, void* stream) {
  const auto& [data, device, type, shape, strides, owner] = array;
  if (!array.is_on_device() && device.device_type != kDLCPU && device.device_type != kDLCUDAHost)
    fail("it is neither in host memory nor in CUDA's; copy it to the host first");
  const bool has_channels = shape.size() == 3 && (shape[2] == 3 || shape[2] == 4);
  if (shape.size() != 2 && !has_channels) fail("its shape must be [H, W], [H, W, 3] or [H, W, 4]");
  RawFormat format{sample_of(type)};
  if (has_channels && shape[2] == 3) format.channels = is_bgr ? Channels::bgr : Channels::rgb;
  if (has_channels && shape[2] == 4) format.channels = is_bgr ? Channels::bgra : Channels::rgba;
  RawView image{static_cast<const std::byte*>(data),
                checked_size(shape[1], shape[0]),
                0,
                format,
                array.is_on_device(),
                stream};
  // The stride of an axis of one element may be anything.
  const auto row_bytes = static_cast<int64_t>(image.row_bytes());
  const int64_t pitch = shape[0] == 1 ? row_bytes : strides[0];
  if (pitch < row_bytes || (shape[1] > 1 && std::cmp_not_equal(strides[1], format.pixel_bytes())) ||
      (has_channels && std::cmp_not_equal(strides[2], sample_bytes(format.sample))))
    fail("the pixels of each row must be side by side; make it contiguous first");
  image.pitch = pitch;
  return image;
}

DLManagedTensor* lend(const Array& array) {
  auto* loan = new Loan{array};
  auto& [data, device, type, shape, strides, owner] = loan->array;
  for (int64_t& stride : strides) stride /= type.bits / 8;
  loan->tensor = {
      {data, device, static_cast<int>(shape.size()), type, shape.data(), strides.data(), 0},
      loan,
      end_loan};
  return &loan->tensor;
}

void reclaim_lent_memory() {
  std::vector<Array> arrays;
  {
    const std::scoped_lock lock(returns().mutex);
    arrays.swap(returns().arrays);
  }
  int idle_gpu = -1;
  for (const Array& array : arrays)
    if (std::exchange(idle_gpu, array.device.device_id) != array.device.device_id)
      cuda::wait_for_device(array.device.device_id);
}

}  // namespace depthscope::library
