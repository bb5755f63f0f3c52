#include "io/ros/ros2_messages.h"

#include <cmath>

#include "io/poses/trajectory.h"
#include "io/ros/byte_writer.h"

namespace depthscope::ros {
namespace {

std::string using_type(std::string_view name, std::string_view fields) {
  return fmt::format("{:=<80}\nMSG: {}\n{}", "", name, fields);
}

std::string header_types() {
  return using_type("std_msgs/Header", "builtin_interfaces/Time stamp\nstring frame_id\n") +
         using_type("builtin_interfaces/Time", "int32 sec\nuint32 nanosec\n");
}

class MessageWriter {
 public:
  MessageWriter() { out_.append({"\0\1\0\0", 4}); }

  template <class T>
  MessageWriter& put(T value) {
    out_.bytes.append((4 - out_.bytes.size()) % sizeof(T), '\0');
    out_.put(value);
    return *this;
  }
  MessageWriter& doubles(std::initializer_list<double> values) {
    for (const double value : values) put(value);
    return *this;
  }
  MessageWriter& text(std::string_view value) {
    put<uint32_t>(value.size() + 1);
    out_.append(value).put('\0');
    return *this;
  }
  MessageWriter& header(const Header& header) {
    const int64_t seconds = header.stamp_ns / ns_per_second;
    if (seconds != static_cast<int32_t>(seconds))
      fail("a stamp of {} s is past what ROS 2 holds; shift it with `time_offset`", seconds);
    return put<int32_t>(seconds)
        .put<uint32_t>(header.stamp_ns % ns_per_second)
        .text(header.frame_id);
  }
  std::string take() { return std::move(out_.bytes); }

 private:
  ByteWriter out_;
};

// `convert(x, y)` gives each pixel as it is stored.
template <class Convert>
std::string image_of(const Header& header, Size size, std::string_view encoding,
                     const Convert& convert) {
  using Pixel = decltype(convert(0, 0));
  const size_t step = size.width * sizeof(Pixel);
  MessageWriter fields;
  fields.header(header).put<uint32_t>(size.height).put<uint32_t>(size.width).text(encoding);
  std::string message =
      fields.put<uint8_t>(0).put<uint32_t>(step).put<uint32_t>(step * size.height).take();
  const size_t start = message.size();
  message.resize(start + step * size.height);
  char* out = message.data() + start;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x, out += sizeof(Pixel)) {
      const Pixel pixel = convert(x, y);
      std::memcpy(out, &pixel, sizeof pixel);
    }
  }
  return message;
}

std::string color_message(const Header& header, const PlaneView& plane, const PlaneView& alpha) {
  const auto color = plane.as<const Rgba>();
  if (!alpha || alpha.size != plane.size)
    return image_of(header, plane.size, "rgb8", [color](int x, int y) {
      const Rgba pixel = color.at(x, y);
      return std::array{pixel.r, pixel.g, pixel.b};
    });
  return image_of(header, plane.size, "rgba8", [color, mask = alpha.as<uint8_t>()](int x, int y) {
    const Rgba pixel = color.at(x, y);
    return Rgba{pixel.r, pixel.g, pixel.b, mask.at(x, y)};
  });
}

}  // namespace

MessageType image_type() {
  return {"sensor_msgs/msg/Image",
          "std_msgs/Header header\nuint32 height\nuint32 width\nstring encoding\n"
          "uint8 is_bigendian\nuint32 step\nuint8[] data\n" +
              header_types()};
}

MessageType camera_info_type() {
  return {"sensor_msgs/msg/CameraInfo",
          "std_msgs/Header header\nuint32 height\nuint32 width\nstring distortion_model\n"
          "float64[] d\nfloat64[9] k\nfloat64[9] r\nfloat64[12] p\nuint32 binning_x\n"
          "uint32 binning_y\nsensor_msgs/RegionOfInterest roi\n" +
              using_type("sensor_msgs/RegionOfInterest",
                         "uint32 x_offset\nuint32 y_offset\nuint32 height\nuint32 width\n"
                         "bool do_rectify\n") +
              header_types()};
}

MessageType transforms_type() {
  return {
      "tf2_msgs/msg/TFMessage",
      "geometry_msgs/TransformStamped[] transforms\n" +
          using_type("geometry_msgs/TransformStamped",
                     "std_msgs/Header header\nstring child_frame_id\n"
                     "geometry_msgs/Transform transform\n") +
          using_type("geometry_msgs/Transform",
                     "geometry_msgs/Vector3 translation\ngeometry_msgs/Quaternion rotation\n") +
          using_type("geometry_msgs/Vector3", "float64 x\nfloat64 y\nfloat64 z\n") +
          using_type("geometry_msgs/Quaternion", "float64 x\nfloat64 y\nfloat64 z\nfloat64 w\n") +
          header_types()};
}

std::string image_message(const Header& header, const PlaneView& plane, const PlaneView& alpha) {
  if (plane.kind == Kind::color) return color_message(header, plane, alpha);
  if (plane.kind == Kind::mask)
    return image_of(header, plane.size, "mono8",
                    [mask = plane.as<uint8_t>()](int x, int y) { return mask.at(x, y); });
  // In ROS, no reading is NaN.
  const bool is_depth = plane.kind == Kind::depth;
  return image_of(header, plane.size, "32FC1",
                  [is_depth, values = plane.as<float>()](int x, int y) {
                    return is_depth && values.at(x, y) == 0 ? NAN : values.at(x, y);
                  });
}

std::optional<std::string> whole_number_message(const Header& header, const PlaneView& plane) {
  const bool is_depth = plane.kind == Kind::depth;
  const float per_unit = is_depth ? 1000 : 1, unit = is_depth ? 0.001F : 1;
  const float most = is_depth ? 65534 : 65535;  // depth's last value means no reading
  bool is_exact = true;
  std::string message =
      image_of(header, plane.size, is_depth ? "16UC1" : "mono16",
               [=, &is_exact, values = plane.as<float>()](int x, int y) {
                 const float rounded = std::fmin(values.at(x, y) * per_unit + 0.5F, most);
                 const auto whole = static_cast<uint16_t>(std::max(rounded, 0.0F));
                 is_exact &= whole * unit == values.at(x, y);
                 return whole;
               });
  return is_exact ? std::optional(std::move(message)) : std::nullopt;
}

std::string camera_info_message(const Header& header, const Camera& camera) {
  const Distortion& d = camera.distortion;
  const bool is_rational = d.k4 != 0 || d.k5 != 0 || d.k6 != 0;
  MessageWriter fields;
  fields.header(header).put<uint32_t>(camera.size.height).put<uint32_t>(camera.size.width);
  fields.text(is_rational ? "rational_polynomial" : "plumb_bob").put<uint32_t>(is_rational ? 8 : 5);
  fields.doubles({d.k1, d.k2, d.p1, d.p2, d.k3});
  if (is_rational) fields.doubles({d.k4, d.k5, d.k6});
  fields.doubles({camera.fx, 0, camera.cx, 0, camera.fy, camera.cy, 0, 0, 1});
  fields.doubles({1, 0, 0, 0, 1, 0, 0, 0, 1});
  fields.doubles({camera.fx, 0, camera.cx, 0, 0, camera.fy, camera.cy, 0, 0, 0, 1, 0});
  for (int i = 0; i < 6; ++i) fields.put<uint32_t>(0);  // no binning, and no region of interest
  return fields.put(false).take();
}

std::string transforms_message(int64_t stamp_ns, std::span<const FrameLink> links) {
  MessageWriter fields;
  fields.put<uint32_t>(links.size());
  for (const auto& [parent, child, pose] : links) {
    const auto [stamp, at, turn] = stamped(pose, stamp_ns);
    fields.header({stamp_ns, parent}).text(child).doubles({at[0], at[1], at[2]});
    fields.doubles({turn[0], turn[1], turn[2], turn[3]});
  }
  return fields.take();
}

std::string pose_message(const Header& header, const Pose& pose) {
  const auto [stamp, at, turn] = stamped(pose, header.stamp_ns);
  MessageWriter fields;
  fields.header(header).doubles({at[0], at[1], at[2], turn[0], turn[1], turn[2], turn[3]});
  return fields.take();
}

std::string cloud_message(const Header& header, std::string points, bool has_color) {
  constexpr uint8_t float32 = 7;
  constexpr std::array names{"x", "y", "z", "rgb"};
  const uint32_t count = has_color ? 4 : 3, step = count * sizeof(float);
  // PCL and RViz take colour as a float whose bytes are blue, green and red.
  for (size_t at = sizeof(Vec3); has_color && at < points.size(); at += step)
    std::swap(points[at], points[at + 2]);
  MessageWriter fields;
  fields.header(header).put<uint32_t>(1).put<uint32_t>(points.size() / step).put(count);
  for (uint32_t i = 0; i < count; ++i)
    fields.text(names[i]).put<uint32_t>(i * sizeof(float)).put(float32).put<uint32_t>(1);
  fields.put(false).put(step).put<uint32_t>(points.size()).put<uint32_t>(points.size());
  std::string message = fields.take();
  message.reserve(message.size() + points.size() + 4);
  message += points;
  message += '\1';  // is_dense
  return message;
}

std::string node_entities_message(const NodeEntities& node, size_t gid_bytes) {
  MessageWriter fields;
  const auto put_gid = [&](const NodeEntities::Gid& gid) {
    for (size_t i = 0; i < gid_bytes; ++i) fields.put<uint8_t>(i < gid.size() ? gid[i] : 0);
  };
  put_gid(node.participant);
  const size_t slash = node.name.rfind('/');
  fields.put<uint32_t>(1).text(node.name.substr(0, std::max<size_t>(slash, 1)));
  fields.text(node.name.substr(slash + 1));
  for (const auto* gids : {&node.readers, &node.writers}) {
    fields.put<uint32_t>(gids->size());
    for (const NodeEntities::Gid& gid : *gids) put_gid(gid);
  }
  return fields.take();
}

}  // namespace depthscope::ros
