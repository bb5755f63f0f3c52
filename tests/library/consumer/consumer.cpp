// Uses the installed libraries as a program of someone else's would.
#include <depthscope/passes.h>
#include <depthscope/rig.h>
#include <depthscope/viewer.h>

#include <cstdio>
#include <functional>
#include <thread>

namespace ds = depthscope::api;

namespace {

constexpr const char* source = "demo:96x64";

void print(const ds::Plane& plane) {
  for (int y = 0; y < plane.camera.height; ++y)
    std::fwrite(plane.row<float>(y), 4, plane.camera.width, stdout);
}

void print_failure_of(const std::function<void()>& work) try {
  work();
} catch (const std::runtime_error& error) {
  std::puts(error.what());
}

// Prints the colour and then the depth of frame 4, after a false start that reset() must wipe out.
void filter() {
  const ds::Recording recording(source);
  ds::Pipeline pipeline("portrait", {{"color", "depth"}, {"blur.sigma=2"}, ds::Backend::cpu});
  ds::Frame false_start = recording.read(1);
  false_start.stamp_ns = -1;
  pipeline.push(false_start);
  pipeline.reset();
  for (int index = 0; index <= 4; ++index) pipeline.push(recording.read(index));
  for (const char* name : {"color", "depth"}) print(pipeline.read(name));
}

// Prints the colour of frames 0 to 3 once the pipeline has gone. The blur is set after frame 1.
void hold_and_set() {
  std::vector<ds::Plane> held;
  {
    const ds::Recording recording(source);
    ds::Pipeline pipeline("portrait", {{"color"}, {}, ds::Backend::cpu});
    for (int index = 0; index < 4; ++index) {
      pipeline.push(recording.read(index));
      if (index == 1) pipeline.set("blur.sigma=2");
      held.push_back(pipeline.read("color"));
    }
  }
  for (const ds::Plane& plane : held) print(plane);
}

// Prints each camera's depth at frame 3.
void filter_rig() {
  const ds::RigRecording rig({source, "demo:48x40"});
  ds::RigPipeline pipeline("steady", rig.camera_names().size(), {{}, {}, ds::Backend::cpu});
  for (int index = 0; index <= 3; ++index) pipeline.push(rig.read(index));
  for (size_t camera = 0; camera < 2; ++camera) print(pipeline.read(camera, "depth"));
}

void misuse_rig() {
  const ds::Frame frame = ds::Recording(source).read(0);
  ds::Frame skewed = frame;
  skewed.pose = {2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
  ds::RigPipeline pipeline("portrait", 2, {{}, {}, ds::Backend::cpu});
  print_failure_of([] { const ds::RigPipeline none("portrait", 0); });
  print_failure_of([&] { pipeline.push({frame}); });
  print_failure_of([&] { pipeline.push({frame, skewed}); });
  pipeline.push({frame, std::nullopt});
  print_failure_of([&] { static_cast<void>(pipeline.read(1, "depth")); });
  print_failure_of([&] { static_cast<void>(pipeline.read(2, "depth")); });
  print_failure_of([&] { static_cast<void>(pipeline.read_on_device(0, "color")); });
  print_failure_of([&] { pipeline.set("blur.sigma=-1"); });
  print_failure_of([&] { pipeline.set("blur.mask=nothing"); });
  pipeline.push({frame, frame});
  std::printf("%d wide\n", pipeline.read(1, "color").camera.width);
}

// A box a metre deep in the world, and a wall that the camera backs away from.
void move_in_world(const std::string& preset) {
  const std::vector<float> wall(4, 1);
  const std::vector<std::uint16_t> infrared(4, 700);
  const ds::Camera camera{2, 2, 100, 100, 0.5F, 0.5F};
  ds::Frame frame{{wall.data(), 0, ds::Sample::f32, ds::Channels::grey, camera}};
  frame.metres_per_unit = 1;
  frame.infrared = {infrared.data(), 0, ds::Sample::u16, ds::Channels::grey, camera};
  ds::PipelineOptions options{{"mask", "infrared"}};
  options.on_warning = [](const std::string& text) { std::printf("heard %s\n", text.c_str()); };
  ds::Pipeline pipeline(preset, options);
  for (const float z : {0.0F, -3.0F}) {
    frame.pose = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, z};
    pipeline.push(frame);
    std::printf("%d %g\n", *pipeline.read("mask").row<std::uint8_t>(0),
                *pipeline.read("infrared").row<float>(1));
  }
  frame.pose.reset();
  pipeline.push(frame);
}

void list_passes() {
  for (const ds::PassDeclaration& pass : ds::pass_declarations())
    for (const ds::SettingDeclaration& setting : pass.settings)
      std::printf("%s.%s=%s\n", pass.type.c_str(), setting.key.c_str(), setting.initial.c_str());
  for (const ds::PresetPass& pass : ds::passes_of("portrait"))
    std::printf("portrait has %s\n", pass.label.c_str());
}

void make_mistakes() {
  const ds::Recording recording(source);
  ds::Pipeline pipeline("portrait");
  const std::function<void(ds::Frame&)> mistakes[] = {
      [](ds::Frame& frame) { frame.metres_per_unit = 0; },
      [](ds::Frame& frame) { frame.depth.sample = ds::Image().sample; },
      [](ds::Frame& frame) { frame.color->channels = ds::Image().channels; },
      [](ds::Frame& frame) { frame.depth.pitch = 96; },
      [](ds::Frame& frame) { frame.color->camera.fx = 0; },
      [](ds::Frame& frame) { frame.depth.camera.width = 20000; },
      [](ds::Frame& frame) { frame.color.reset(); },
      [&](ds::Frame& frame) { frame = recording.read(-1); },
      [](ds::Frame& frame) { frame.depth.channels = ds::Image().channels; },
      [&](ds::Frame& /*frame*/) { static_cast<void>(pipeline.read("raw_depth")); },
  };
  for (const auto& mistake : mistakes) {
    print_failure_of([&] {
      ds::Frame frame = recording.read(0);
      mistake(frame);
      pipeline.push(frame);
      std::printf("%d wide\n", pipeline.read("color").camera.width);
    });
  }
}

// Pushes three frames from a camera that moves by `step` metres for each.
void move(const char* preset, float step) {
  const ds::Recording recording(source);
  ds::Pipeline pipeline(preset);
  for (int index = 0; index < 3; ++index) {
    ds::Frame frame = recording.read(index);
    frame.depth.camera.to_world[3] += step * static_cast<float>(index);
    frame.color.reset();
    pipeline.push(frame);
    if (pipeline.read("depth").camera != frame.depth.camera)
      throw std::runtime_error("the plane has another camera than its frame");
  }
}

void show() {
  const ds::Recording recording(source);
  ds::Viewer viewer;
  viewer.push(recording.read(0));
  viewer.run();
  if (viewer.push(recording.read(1))) throw std::runtime_error("a closed window took a frame");
}

// Closes the window from another thread, once standard input ends.
void show_until_told() {
  ds::Viewer viewer;
  viewer.push(ds::Recording(source).read(0));
  std::thread closer([&] {
    std::getchar();
    viewer.close();
  });
  viewer.run();
  closer.join();
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string job = argc > 1 ? argv[1] : "";
  if (job == "filter") filter();
  if (job == "mistakes") make_mistakes();
  if (job == "stand") move("steady", 0);
  if (job == "move") move("steady", 0.01F);
  if (job == "hold") hold_and_set();
  if (job == "rig") filter_rig();
  if (job == "misuse") misuse_rig();
  if (job == "world" && argc > 2) move_in_world(argv[2]);
  if (job == "passes") list_passes();
  if (job == "show") show();
  if (job == "close") show_until_told();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
