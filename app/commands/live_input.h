#pragma once

#include <thread>

#include "app/commands/interruption.h"
#include "app/commands/options.h"
#include "engine/export.h"
#include "io/live.h"

namespace depthscope {

// A live source as a command uses it. A pipe's writer is made to wait, breaks are reported on
// standard error, and SIGINT or SIGTERM ends the stream.
class LiveInput {
 public:
  // Waits for the first frame. Throws Error when the first attempt to connect fails.
  LiveInput(const std::string& address, const SourceOptions& options);

  // Nothing at the end.
  std::optional<Frame> next();
  [[nodiscard]] const LiveSource& source() const { return *source_; }

 private:
  void watch(const std::stop_token& done);

  Interruption interruption_;
  std::unique_ptr<LiveSource> source_;
  std::stop_source stop_;
  std::optional<Frame> first_;
  std::jthread watcher_;  // last, since it uses the rest
};

// What the first few frames show, which is enough to measure their rate.
std::shared_ptr<const Source> describe_live(const std::string& address,
                                            const SourceOptions& options);

// `process` for a live address. `job` lacks only its preset.
void process_live(const std::string& address, const SourceOptions& options,
                  const ChainOptions& chain, ExportJob job);

}  // namespace depthscope
