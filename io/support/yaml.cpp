#include <yaml-cpp/yaml.h>

#include "io/support/document.h"
#include "io/support/lines.h"

namespace depthscope {
namespace {

// `budget` counts nodes, since aliases can make a small file expand without end.
Node convert(const YAML::Node& value, const std::string& key, int depth, size_t& budget) {
  if (depth > max_document_depth || budget-- == 0) fail("is nested too deeply");
  Node node{.key = key, .line = value.Mark().line + 1};
  if (value.IsScalar()) {
    const std::optional<double> number = to_number(value.Scalar());
    node.type = number ? Node::Type::number : Node::Type::text;
    node.number = number.value_or(0);
    node.text = value.Scalar();
  } else if (value.IsSequence()) {
    node.type = Node::Type::list;
    for (const auto& item : value) node.items.push_back(convert(item, key, depth + 1, budget));
  } else if (value.IsMap()) {
    node.type = Node::Type::table;
    for (const auto& item : value)
      node.items.push_back(convert(item.second, item.first.Scalar(), depth + 1, budget));
  }
  return node;
}

}  // namespace

Node parse_yaml(const std::string& text) {
  try {
    size_t budget = text.size() + 1;
    return convert(YAML::Load(text), "", 0, budget);
  } catch (const YAML::Exception& error) {
    fail("line {}: not valid YAML ({}); correct it", error.mark.line + 1, error.msg);
  }
}

}  // namespace depthscope
