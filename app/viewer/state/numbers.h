#pragma once

#include <string>

#include "core/parameter.h"

// Numbers as people read, type and drag them.
namespace depthscope::viewer {

// "0.02 m"
std::string number_text(double value, std::string_view unit = {});
// Takes a decimal comma, the unit or none, and mm or cm for metres. Anything else is NaN.
double typed_number(std::string_view text, std::string_view unit = {});
// "4.2 mm" or "1.250 m"
std::string length_text(double metres);
// "1:02.50"
std::string clock_text(double seconds);

// To the nearest of `steps` equal parts of 1, so that it is written with few digits. Never -0.
float rounded_to(float value, int steps);

// Between a value and its place along a slider, from 0 to 1. Values are round.
float slider_place(Range range, float value);
float slider_value(Range range, float place);

}  // namespace depthscope::viewer
