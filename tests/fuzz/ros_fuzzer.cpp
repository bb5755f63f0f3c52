// A libFuzzer target for ROS 1 bags, MCAP, .db3, and MCAP or raw frames on standard input. Anything
// but an Error is a finding.
#include <fcntl.h>
#include <unistd.h>

#include "io/live/feed.h"
#include "io/ros/open_bag.h"
#include "tests/support/scratch_folder.h"

namespace depthscope {
namespace {

// Each byte is read, so that AddressSanitizer sees an image that claims more than it has.
void touch(const Frame& frame) {
  static volatile size_t sum = 0;
  for (const std::optional<RawImage>& image : {std::optional(frame.depth), frame.color, frame.mask})
    if (image) sum = sum + std::string(as_text({image->pixels.data, image->pixels.bytes()})).size();
}

template <class Action>
void allowing_errors(const Action& action) {
  try {
    action();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the right answer to bad input
  }
}

void read_as_file(const Path& file) {
  for (Recording& recording : ros::open_bag(file, {})) {
    const auto source = make_source(file, std::move(recording), {});
    for (int64_t i = 0; i < source->info().frames; ++i)
      allowing_errors([&] { touch(source->read(i)); });
  }
}

void read_as_stream(const Path& file) {
  struct Decoder : live::Inbox {
    void deliver(live::Arrival arrival) override {
      allowing_errors([&] { touch(live::decode(std::move(arrival), 0, "-", {}).frame); });
    }
    void wait_for(const std::string& /*reason*/) override {}
  } inbox;
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  dup2(descriptor, STDIN_FILENO);
  close(descriptor);
  live::pipe_feed({})(inbox, {});
}

}  // namespace
}  // namespace depthscope

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace depthscope;
  static const testing::ScratchFolder folder;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const bool is_bag = bytes.starts_with('#'), is_database = bytes.starts_with('S');
  const Path file = folder.write(is_bag ? "a.bag" : is_database ? "a.db3" : "a.mcap", bytes);
  allowing_errors([&] { read_as_file(file); });
  if (!is_bag && !is_database) allowing_errors([&] { read_as_stream(file); });
  std::filesystem::remove(file);
  return 0;
}
