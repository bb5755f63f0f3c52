#include "core/network/model_file.h"

#include <algorithm>
#include <array>
#include <climits>
#include <filesystem>
#include <string_view>

#include "core/error.h"
#include "core/text.h"

namespace depthscope::onnx {
namespace {

// The messages of onnx.proto through which a tensor can be reached.
enum class Message { model, training, function, graph, node, attribute, sparse, tensor };

struct Nesting {
  Message outer;
  uint64_t field;
  Message inner;
};

constexpr uint64_t graph_field = 7, metadata_field = 14, operator_field = 4;
constexpr uint64_t external_data_field = 13, data_location_field = 14;
constexpr int deepest_nesting = 100;

constexpr auto nestings = std::to_array<Nesting>({
    {Message::model, graph_field, Message::graph}, {Message::model, 20, Message::training},
    {Message::model, 25, Message::function},       {Message::training, 1, Message::graph},
    {Message::training, 2, Message::graph},        {Message::function, 7, Message::node},
    {Message::function, 11, Message::attribute},   {Message::graph, 1, Message::node},
    {Message::graph, 5, Message::tensor},          {Message::graph, 15, Message::sparse},
    {Message::node, 5, Message::attribute},        {Message::attribute, 5, Message::tensor},
    {Message::attribute, 6, Message::graph},       {Message::attribute, 10, Message::tensor},
    {Message::attribute, 11, Message::graph},      {Message::attribute, 22, Message::sparse},
    {Message::attribute, 23, Message::sparse},     {Message::sparse, 1, Message::tensor},
    {Message::sparse, 2, Message::tensor},
});

[[noreturn]] void fail_as_damaged(const std::string& path) {
  fail("{}: this is not an ONNX model, or it is damaged or cut short; get or export it again",
       path);
}

// Reads one Protocol Buffers message.
class Fields {
 public:
  struct Field {
    uint64_t number = 0, value = 0;
    std::string_view bytes;
  };

  Fields(std::string_view bytes, const std::string& path) : rest_(bytes), path_(path) {}

  [[nodiscard]] size_t bytes_left() const { return rest_.size(); }
  Field next() {
    const uint64_t tag = varint();
    if (tag >> 3 == 0 || tag > UINT32_MAX) fail_as_damaged(path_);
    Field field{tag >> 3};
    switch (tag & 7) {
      case 0: field.value = varint(); break;
      case 1: take(8); break;
      case 2: field.bytes = take(varint()); break;
      case 5: take(4); break;
      default: fail_as_damaged(path_);
    }
    return field;
  }

 private:
  std::string_view take(uint64_t count) {
    if (count > rest_.size()) fail_as_damaged(path_);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = static_cast<uint8_t>(take(1)[0]);
      value |= uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) return value;
    }
    fail_as_damaged(path_);
  }

  std::string_view rest_;
  const std::string& path_;
};

void refuse_other_files(std::string_view bytes, Message message, int depth,
                        const std::string& path) {
  if (depth > deepest_nesting) fail_as_damaged(path);
  for (Fields fields(bytes, path); fields.bytes_left() > 0;) {
    const Fields::Field field = fields.next();
    if (message == Message::tensor && (field.number == external_data_field ||
                                       (field.number == data_location_field && field.value != 0)))
      fail(
          "{}: the model keeps weights in other files, which are never opened; save it as one "
          "file, with `onnx.save(onnx.load(OLD), NEW)` in Python",
          path);
    if (message == Message::node && field.number == operator_field && field.bytes == "EPContext")
      fail("{}: the model holds compiled code, which is never run; name the one it was made from",
           path);
    for (const Nesting& nesting : nestings)
      if (nesting.outer == message && nesting.field == field.number)
        refuse_other_files(field.bytes, nesting.inner, depth + 1, path);
  }
}

std::string vetted_model(std::string bytes, const std::string& path) {
  if (bytes.size() >= 8 && bytes.compare(4, 4, "ORTM") == 0)
    fail("{}: the .ort format is not read; name the .onnx file that it was made from", path);
  refuse_other_files(bytes, Message::model, 0, path);
  bool has_graph = false;
  size_t kept = 0;
  for (Fields fields(bytes, path); fields.bytes_left() > 0;) {
    const size_t start = bytes.size() - fields.bytes_left();
    const uint64_t number = fields.next().number;
    const size_t length = bytes.size() - fields.bytes_left() - start;
    has_graph = has_graph || number == graph_field;
    if (number == metadata_field) continue;
    std::string::traits_type::move(&bytes[kept], &bytes[start], length);
    kept += length;
  }
  if (!has_graph) fail_as_damaged(path);
  bytes.resize(kept);
  return bytes;
}

}  // namespace

std::string read_model_file(const std::string& path) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error))
    fail("{}: {}; name an ONNX model", path,
         std::filesystem::exists(path, error) ? "this is not a file" : "there is no such file");
  if (std::filesystem::file_size(path, error) > INT_MAX)
    fail("{}: an ONNX model is under 2 GiB, and this file is not; name a model", path);
  return vetted_model(read_text_file(path, INT_MAX), path);
}

}  // namespace depthscope::onnx
