#include "io/live/pipe.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "io/ros/mcap.h"

namespace depthscope::live {
namespace {

[[noreturn]] void fail_to_read() {
  fail("cannot be read ({}); check what writes to it", std::generic_category().message(errno));
}

}  // namespace

Pipe::Pipe(const std::stop_token& stop) : wake_(eventfd(0, EFD_CLOEXEC)) {
  if (wake_ < 0) fail_to_read();
  on_stop_.emplace(stop, [this] { eventfd_write(wake_, 1); });
  // The usual 64 KiB would wake the two ends dozens of times a frame.
  fcntl(STDIN_FILENO, F_SETPIPE_SZ, 1 << 20);
}

Pipe::~Pipe() {
  on_stop_.reset();
  close(wake_);
}

std::string_view Pipe::peek(size_t count) {
  while (ahead_.size() < count) {
    char block[512];
    const size_t got = read_some(block, sizeof block);
    if (got == 0) break;
    ahead_.append(block, got);
  }
  return ahead_;
}

Blob Pipe::take(size_t count) {
  // Its pages are not touched, and so not really taken, until the data comes.
  Buffer buffer(count);
  size_t filled = ahead_.copy(reinterpret_cast<char*>(buffer.data), count);
  ahead_.erase(0, filled);
  while (filled < count) {
    const size_t got = read_some(buffer.data + filled, count - filled);
    if (got == 0) fail("was cut off part of the way through; check what writes to it");
    filled += got;
  }
  return buffer;
}

size_t Pipe::read_some(void* to, size_t count) {
  while (true) {
    pollfd watched[] = {{wake_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}};
    if (poll(watched, 2, -1) > 0) {
      if (watched[0].revents != 0) return 0;
      if (const ssize_t got = read(STDIN_FILENO, to, count); got >= 0) return got;
    }
    if (errno != EINTR && errno != EAGAIN) fail_to_read();
  }
}

Feed pipe_feed(const SourceOptions& options) {
  if (isatty(STDIN_FILENO) != 0) fail("standard input is a terminal; pipe MCAP or raw frames in");
  return [options](Inbox& inbox, const std::stop_token& stop) {
    Pipe pipe(stop);
    if (pipe.peek(1).empty()) fail("is empty; pipe MCAP or raw frames in");
    if (pipe.peek(1)[0] == ros::mcap::magic[0])
      read_mcap_stream(pipe, inbox, options);
    else
      read_raw_frames(pipe, inbox);
  };
}

}  // namespace depthscope::live
