#include <nlohmann/json.hpp>

#include "core/error.h"
#include "io/support/document.h"

namespace depthscope {
namespace {

Node convert(const nlohmann::json& value, const std::string& key, int depth) {
  if (depth > max_document_depth) fail("is nested more than {} deep", max_document_depth);
  Node node{.key = key};
  if (value.is_boolean()) {
    node.type = Node::Type::boolean;
    node.number = value.get<bool>();
  } else if (value.is_number()) {
    node.type = Node::Type::number;
    node.number = value.get<double>();
  } else if (value.is_string()) {
    node.type = Node::Type::text;
    node.text = value.get<std::string>();
  } else if (value.is_structured()) {
    node.type = value.is_array() ? Node::Type::list : Node::Type::table;
    for (auto item = value.begin(); item != value.end(); ++item)
      node.items.push_back(convert(*item, value.is_array() ? key : item.key(), depth + 1));
  }
  return node;
}

}  // namespace

Node parse_json(std::string_view text) {
  try {
    return convert(nlohmann::json::parse(text, nullptr, true, /*ignore_comments=*/true), "", 0);
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();
    fail("is not valid JSON ({}); correct it", cause.substr(cause.find(' ') + 1, 160));
  }
}

}  // namespace depthscope
