#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "core/parameter.h"
#include "core/plane.h"

namespace depthscope {

class StepSetup;

// A kind of plane that a pass takes as `in`, and the kind that it then gives.
struct Signature {
  Kind in;
  Kind out;
};

// A plane that a pass reads besides `in`.
struct Input {
  enum class Use {
    registered,   // its pixels, which must share `in`'s camera
    any_camera,   // its pixels, from whatever camera
    camera_only,  // its camera, not its pixels
    guide,        // as `registered`, but unless it is named, left out where it would not fit
  };

  std::string key;
  std::vector<Kind> kinds;
  std::string initial;  // the plane read when none is named; empty makes the input optional
  std::string help;
  Use use = Use::registered;
};

// The one declaration of a pass. See docs/adding-a-pass.md.
struct Pass {
  std::string type;
  std::string group;       // the heading that it is listed under
  std::string help;        // one line
  std::string definition;  // exactly what it computes, in Markdown
  std::vector<Signature> signatures;
  std::vector<Input> inputs;
  std::vector<Parameter> parameters;
  std::string initial_out;  // when not the usual name
  // Turns settings and input cameras into what a kernel needs. Throws Error when they cannot work.
  void (*prepare)(StepSetup&) = nullptr;

  // Set for those in core/objects, which run on the host and have no kernel.
  bool is_object = false;

  // What `in` reads when no plane is named.
  [[nodiscard]] std::string initial_in() const { return kind_name(signatures.front().in); }
  [[nodiscard]] std::vector<Kind> kinds_taken() const;
  // What it gives for an `in` of this kind, or nothing when it does not take that kind.
  [[nodiscard]] std::optional<Kind> gives(Kind in) const;
  // Positions in `parameters` and `inputs`, or -1.
  [[nodiscard]] int find_parameter(std::string_view key) const;
  [[nodiscard]] int find_input(std::string_view key) const;
};

// Every pass, by group and then by type.
std::span<const Pass> all_passes();
const Pass* find_pass(std::string_view type);

}  // namespace depthscope
