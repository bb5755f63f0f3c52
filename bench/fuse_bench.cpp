// Times fusing on the CPU, from frames that are already decoded.
// usage: fuse_bench SOURCE POSES VOXEL_M [MESH.ply]

#include <chrono>
#include <cstdio>

#include "cpu/backend.h"
#include "engine/timing.h"
#include "fusion/fuse.h"
#include "io/support/file.h"

namespace depthscope {
namespace {

template <class Work>
double ms_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

void time_fusing(const std::vector<std::string>& arguments) {
  const Rig rig(open_source(arguments[0], {.poses = arguments[1]}));
  std::vector<Frame> frames;
  frames.reserve(rig.frames());
  while (std::ssize(frames) < rig.frames()) frames.push_back(rig.first().read(std::ssize(frames)));

  Engine engine(cpu::make_backend);
  fusion::configure_for_model(engine, {}, rig);
  fusion::Model model = fusion::model_for(engine, {.voxel_m = std::stof(arguments[2])}, rig, warn);
  std::vector<double> times;
  times.reserve(frames.size());
  for (const Frame& frame : frames) {
    times.push_back(ms_for([&] {
      engine.push(frame);
      add_moment(model, engine);
    }));
  }
  fusion::Mesh mesh;
  const double mesh_ms = ms_for([&] { mesh = model.mesh(); });
  fmt::print("{:.1f} ms a frame, {:.0f} ms to mesh {} triangles from {} MB\n",
             summarise(times).median_ms, mesh_ms, mesh.triangles.size(), model.bytes() >> 20);
  if (arguments.size() > 3 && !write_whole_file(arguments[3], as_bytes(encode_ply(mesh)), false))
    fail("{}: is already there", arguments[3]);
}

}  // namespace
}  // namespace depthscope

int main(int argc, char** argv) {
  try {
    if (argc < 4) depthscope::fail("usage: fuse_bench SOURCE POSES VOXEL_M [MESH.ply]");
    depthscope::time_fusing({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
