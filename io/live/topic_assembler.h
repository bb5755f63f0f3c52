#pragma once

#include <chrono>
#include <deque>
#include <list>
#include <set>

#include "io/live/feed.h"
#include "io/live/recent_poses.h"
#include "io/ros/calibration.h"
#include "io/ros/video_topics.h"

namespace depthscope::live {

// Makes frames from ROS messages as they come. It holds depth back until the other images that
// are nearest to it, its lens and its pose have arrived: one image from a bridge, unless /tf is
// behind, and a few from DDS, which resends what is lost, or from a stream, which is often a file.
class TopicAssembler {
 public:
  // A bridge and DDS list their topics first; a stream reveals each with its first message.
  enum class Origin { bridge, dds, stream };
  TopicAssembler(Inbox& inbox, const SourceOptions& options, Origin origin);

  void declare(const ros::Topic& topic);
  void withdraw(const std::string& name);
  void receive(const std::string& name, const Blob& message);
  // Delivers what is held back.
  void flush();

  // The topics to subscribe to.
  [[nodiscard]] std::set<std::string> wanted() const;
  // The one chosen; empty while there is none.
  [[nodiscard]] std::string depth_topic() const { return choice_.depth ? choice_.depth->name : ""; }
  [[nodiscard]] const ros::FrameTree& frames() const { return poses_.frames(); }
  // Why no frame can be made from the topics so far; else empty.
  [[nodiscard]] const std::string& problem() const { return choice_.problem; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Entry : ros::Topic {
    std::deque<ros::ImageMessage> recent;
    std::deque<ros::CameraInfo> infos;
    ros::ArrivingVideo video;

    // The last one stamped no later than this.
    [[nodiscard]] const ros::CameraInfo& info_at(int64_t stamp_ns) const;
  };

  void choose();
  std::vector<ros::ImageMessage> images_in(Entry& entry, const Blob& message);
  void receive_image(Entry& entry, const ros::ImageMessage& image);
  void deliver_oldest();
  [[nodiscard]] const ros::ImageMessage& oldest_held() const;
  [[nodiscard]] size_t most_held() const;
  static const ros::ImageMessage& partner_for(const Entry& entry, int64_t stamp_ns,
                                              std::vector<std::string>& warnings);
  // The depth's topic, if there is one, then the others.
  [[nodiscard]] std::vector<const Entry*> chosen() const;
  [[nodiscard]] const Entry* info_for(const ros::Topic& image) const;
  [[nodiscard]] bool has_every_part() const;
  [[nodiscard]] bool awaits_lens(const Entry& images, int64_t stamp_ns) const;
  [[nodiscard]] bool awaits_pose() const;
  [[nodiscard]] bool is_ready() const;
  [[nodiscard]] bool is_warming_up() const;

  Inbox& inbox_;
  const SourceOptions& options_;
  Origin origin_;
  std::list<Entry> entries_;  // in the order declared
  std::vector<const ros::Topic*> topics_;
  ros::TopicChoice choice_;
  RecentPoses poses_;
  size_t held_ = 0;            // the newest images of the chosen topic that are not yet delivered
  int64_t left_out_ = 0;       // since the last delivery
  std::string settled_depth_;  // the topic of the frames delivered so far
  std::optional<Clock::time_point> first_depth_at_;
  int64_t images_without_depth_ = 0;
};

}  // namespace depthscope::live
