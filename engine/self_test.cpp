#include "engine/self_test.h"

#include "cpu/backend.h"

namespace depthscope {
namespace {

// No multiple of a block or a tile, and more than one of each.
constexpr Size test_size{203, 141};
// Enough for a handoff to use its images for the first time, and then twice again.
constexpr int test_frames = 6;

constexpr const char* test_preset = R"(
pass = [{type = "scale_offset", scale = 1.1, offset = 0.01},
        {type = "temporal", hold = 1},
        {type = "color_adjust", scale = [1.2, 0.9, 1]}]
)";

template <class T, class Value>
RawImage make_image(const RawFormat& format, const Value& value) {
  const int row_length = test_size.width * channel_count(format.channels);
  const auto samples = std::make_shared<std::vector<T>>();
  for (int y = 0; y < test_size.height; ++y) {
    for (int x = 0; x < row_length; ++x) samples->push_back(static_cast<T>(value(x, y)));
  }
  const auto* data = reinterpret_cast<const std::byte*>(samples->data());
  return {{data, test_size, row_length * sizeof(T), format}, {test_size}, samples};
}

// Pixels differ from their neighbours and from the frame before, so that misplaced or stale ones
// show. The depth has holes, steady parts and a moving edge.
Frame make_frame(int index) {
  const auto bytes = [&](int x, int y) { return x * 7 + y * 13 + x * y / 5 + index * 29; };
  const auto millimetres = [&](int x, int y) {
    if (bytes(x, y) % 31 == 0) return 0;
    return (x < 20 * index ? 700 : 1500) + x + 3 * y + bytes(x, y) % 11;
  };
  return {.index = index,
          .depth = make_image<uint16_t>({Sample::u16, Channels::grey, 0.001F}, millimetres),
          .color = make_image<uint8_t>({Sample::u8, Channels::rgb}, bytes),
          .mask = make_image<uint8_t>({}, bytes)};
}

std::vector<OwnedPlane> run_and_read(Backend& backend, const Plan& plan, const Frame& frame) {
  backend.run(frame);
  std::vector<OwnedPlane> planes;
  planes.reserve(plan.request.wanted.size());
  for (const std::string& name : plan.request.wanted) {
    planes.emplace_back(backend.read(plan.find(name)));
  }
  return planes;
}

}  // namespace

void self_test(Backend& backend, const Route& route) {
  const auto plan = std::make_shared<const Plan>(make_plan(
      parse_preset(test_preset, "self-test"), make_frame(0).shape(), {{"depth", "color", "mask"}}));
  const std::unique_ptr<Backend> reference = cpu::make_backend();
  reference->load(plan);
  backend.load(plan);
  for (int index = 0; index < test_frames; ++index) {
    const Frame frame = make_frame(index);
    const std::vector<OwnedPlane> expected = run_and_read(*reference, *plan, frame);
    const std::vector<OwnedPlane> planes = route(plan, frame);
    for (size_t plane = 0; plane < expected.size(); ++plane) {
      if (planes.at(plane) == expected[plane]) continue;
      fail("'{}' of frame {} differs from the CPU's", plan->request.wanted[plane], index);
    }
    reference->advance();
    backend.advance();
  }
}

std::string problem_of(const cuda::Device& device) {
  if (!device.problem.empty()) return device.problem;
  try {
    const std::unique_ptr<Backend> backend = cuda::make_backend(device);
    self_test(*backend, [&](const auto& plan, const Frame& frame) {
      return run_and_read(*backend, *plan, frame);
    });
    return {};
  } catch (const Error& error) {
    return fmt::format("{} failed its self-test: {}", device.name, error.what());
  }
}

}  // namespace depthscope
