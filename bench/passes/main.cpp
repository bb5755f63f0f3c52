// Times each pass and the reference chain on the CPU, in turns with other libraries and with a
// plain copy of as many bytes. Prints CSV. usage: pass_bench SOURCE [PART_OF_A_JOB'S_NAME [HEIGHT]]
#include <algorithm>
#include <chrono>
#include <cstring>

#include "bench/passes/peer.h"
#include "core/error.h"
#include "core/parallel.h"
#include "cpu/backend.h"
#include "engine/timing.h"

namespace depthscope::bench {
namespace {

// The `far` at which range_mask keeps a tenth of these frames' pixels.
float far_for_a_tenth(std::span<const Frame> frames) {
  Engine engine(cpu::make_backend);
  engine.configure({}, {{"depth"}});
  std::vector<float> depths;
  for (const Frame& frame : frames) {
    engine.push(frame);
    const View<float> depth = engine.read("depth").as<float>();
    for (int y = 0; y < depth.height; y += 4)
      for (int x = 0; x < depth.width; x += 4)
        depths.push_back(depth.at(x, y) >= 0.3F ? depth.at(x, y) : 1000);
  }
  const auto tenth = depths.begin() + std::ssize(depths) / 10;
  std::ranges::nth_element(depths, tenth);
  return *tenth;
}

std::vector<Job> all_jobs(float near_tenth) {
  const std::string mask = "{type='temporal'}, {type='range_mask', far=2.2}, ";
  const std::string opened = mask + "{type='morphology'}, ";
  const std::string field = opened + "{type='sdf', max_distance=32}, ";
  const std::string matte = field + "{type='feather', out='second'}, ";
  const std::string masked_blur = matte + "{type='blur', mask='second', invert=true}";
  std::string mostly_blurred = masked_blur;
  mostly_blurred.replace(mostly_blurred.find("2.2"), 3, std::to_string(near_tenth));
  std::vector<Job> jobs{
      {"reference chain", masked_blur, true},
      {"reference chain, 9/10 blurred", mostly_blurred, true},
      {"ingest", "", true},
      {"scale_offset", "{type='scale_offset', scale=1.1, offset=0.01}"},
      {"color_adjust", "{type='color_adjust', scale=[1.2,1.2,1.2]}"},
      {"combine_masks", matte + "{type='combine_masks', with='second'}"},
      {"edge", opened + "{type='edge'}"},
      {"morphology, square 3", mask + "{type='morphology'}"},
      {"morphology, square 32", mask + "{type='morphology', radius=32}"},
      {"morphology, disk 8", mask + "{type='morphology', radius=8, shape='disk'}"},
      {"components", opened + "{type='components'}"},
      {"sdf, to 32", field},
      {"sdf, unbounded", opened + "{type='sdf', max_distance=16384}"},
      {"gradient", field + "{type='sdf', out='second'}, {type='gradient', with='second'}"},
      {"feather", field + "{type='feather'}"},
      {"blur", "{type='blur'}"},
      {"blur, masked", masked_blur},
      {"blur, depth", "{type='blur', in='depth'}"},
      {"directional_blur", field + "{type='directional_blur'}"},
      {"apply_mask", matte + "{type='apply_mask', mask='second'}"},
  };
  for (const char* type : {"temporal", "steady", "median", "bilateral", "fill_holes",
                           "flying_pixels", "normals", "decimate", "letterbox", "range_mask",
                           "color_mask", "self_mask", "box_mask", "plane_mask", "background_mask"})
    jobs.push_back({type, fmt::format("{{type='{}'}}", type)});
  return jobs;
}

double time_ms(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void configure(Engine& engine, const Job& job, const FrameShape& shape) {
  Preset preset = parse_preset("pass = [" + job.passes + "]", job.name);
  PlanRequest request{{"color", "depth"}};
  if (!job.is_chain) {
    preset.passes.back().name = "timed";
    request = {{"timed.in", "timed.out"}, false};
    if (job.passes.find("second") != std::string::npos) request.wanted.emplace_back("second");
  }
  engine.configure(preset, request);
  require_runnable(preset, engine.chain().prepare(shape));
}

// What the job must read and write, at the least.
size_t bytes_moved(const Plan& plan, const Job& job, const Frame& frame) {
  size_t bytes = job.is_chain ? frame.bytes() : 0;
  const auto add = [&](const PlaneInfo& plane) {
    const Size size = plane.camera.size;
    bytes += pixel_bytes(plane.kind) * size.width * row_count(plane.kind, size);
  };
  for (const PlaneInfo& plane : plan.planes)
    if (plane.is_wanted) add(plane);
  // Its last output is an input too.
  if (plan.steps.back().output_is_history) add(plan.planes[plan.steps.back().output]);
  return bytes;
}

Peer copying(size_t bytes) {
  const auto memory = std::make_shared<std::vector<std::byte>>(bytes);
  return [memory](Engine& /*engine*/, const Frame& /*frame*/) {
    return [memory] {
      const size_t share = memory->size() / 2 / thread_count();
      parallel_for(thread_count(), [&](int index, int /*worker*/) {
        std::memcpy(&(*memory)[(2 * index + 1) * share], &(*memory)[2 * index * share], share);
      });
    };
  };
}

// Whoever went first would otherwise fetch the frame from memory for the others.
void bring_into_cache(const Frame& frame) {
  for (const RawView& raw : {frame.depth().pixels, frame.find("color")->pixels}) {
    const volatile std::byte* bytes = raw.data;
    for (size_t at = 0; at < raw.bytes(); at += 64) [[maybe_unused]]
      const std::byte read = bytes[at];
  }
}

void run_job(const Job& job, std::span<const Frame> frames) {
  constexpr int warm_up = 2;
  const Size size = frames[0].depth().camera.size;
  const int runs = size.height > 1080 ? 9 : 25;
  Engine engine(cpu::make_backend);
  configure(engine, job, frames[0].shape());
  const std::vector<Peer> peers{opencv_peer(job.name), realsense_peer(job.name),
                                copying(bytes_moved(*engine.chain().plan(), job, frames[0]))};
  std::vector<std::vector<double>> columns(1 + peers.size());
  for (int run = 0; run < warm_up + runs; ++run) {
    Frame frame = frames[run % frames.size()];
    frame.depth().stamp_ns = run;
    bring_into_cache(frame);
    const double whole_ms = time_ms([&] { engine.push(frame); });
    columns[0].push_back(job.is_chain ? whole_ms : engine.finish().front().times.back().ms);
    for (size_t i = 0; i < peers.size(); ++i)
      if (const auto work = peers[i] ? peers[i](engine, frame) : nullptr)
        columns[i + 1].push_back(time_ms(work));
  }
  fmt::print("\"{}\",{},{}", job.name, size.width, size.height);
  for (const std::vector<double>& times : columns)
    fmt::print(
        ",{}",
        times.empty()
            ? ""
            : fmt::format("{:.4f}", summarise({times.begin() + warm_up, times.end()}).median_ms));
  fmt::print("\n");
  std::fflush(stdout);
}

void run_all(const std::string& address, const std::string& part, const std::string& height) {
  const auto source = open_source(address);
  const FrameShape& shape = source->info().shape;
  if (const Camera* color = shape.find("color"); color == nullptr || *color != shape.depth())
    fail("{}: it needs colour that is registered to depth", address);
  set_opencv_threads(thread_count());
  fmt::print("job,width,height,depthscope_ms,opencv_ms,librealsense_ms,copy_ms\n");
  for (const Size size : {Size{640, 480}, {1280, 720}, {1920, 1080}, {3840, 2160}}) {
    if (!height.empty() && height != std::to_string(size.height)) continue;
    const std::vector<Frame> frames = frames_to_time(*source, 0, source->info().frames, size);
    for (const Job& job : all_jobs(far_for_a_tenth(frames)))
      if (job.name.find(part) != std::string::npos) run_job(job, frames);
  }
}

}  // namespace
}  // namespace depthscope::bench

int main(int argc, char** argv) try {
  depthscope::bench::run_all(argc > 1 ? argv[1] : "demo", argc > 2 ? argv[2] : "",
                             argc > 3 ? argv[3] : "");
} catch (const std::exception& error) {
  std::fprintf(stderr, "pass_bench: %s\n", error.what());
  return 1;
}
