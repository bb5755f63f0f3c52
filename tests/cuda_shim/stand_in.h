#pragma once

#include <array>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

// A stand-in for the CUDA runtime. Like a GPU it runs queued work late, and only as far as
// something waits for it. Unlike one it refuses whatever would be undefined.
namespace depthscope::shim {

// The one GPU that it pretends to be.
struct Settings {
  bool in_reverse = false;  // the order of blocks, warps and lanes
  int driver_version = 13000;
  int probe_status = 0;  // what counting the devices returns
  int capability = 90;
  bool is_prohibited = false;
  bool imports_timelines = true;
  bool refuses_images = false;
  bool host_synchronizes = false;  // as if another thread called cudaDeviceSynchronize, always
  // Faults that report nothing.
  bool mirrors_surfaces = false;  // stores land right to left
  bool skips_last_block = false;
  bool garbles_warps = false;  // what a lane gives its warp is not what the others get
  bool ignores_graph_updates = false;
  int calls_until_fault = 0;  // counts down to inject_fault(); 0 is never
  std::array<uint8_t, 16> uuid{1};
};
Settings& settings();

struct Counts {
  int allocations = 0;
  int graphs = 0;
  int downloads = 0;
  int instantiations = 0;
  int kernels_run = 0;
  std::set<void (*)()> functions_run;
  int live_objects = 0;
  int spins = 0;  // waits for unfinished work that keep a core busy
};
Counts counts();

// Every call that was refused, and every kernel that faulted, since the last take.
std::vector<std::string> take_violations();

// As if a kernel had faulted: queued work is lost and all further calls fail.
void inject_fault();
// As if the process had restarted, with default settings.
void restart();

}  // namespace depthscope::shim
