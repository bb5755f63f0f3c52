// The readers are compiled into this program with AddressSanitizer and UBSan.
#include <gtest/gtest.h>

#include <clocale>
#include <random>

#include "core/text.h"
#include "tests/io/read_all.h"
#include "tests/support/scratch_folder.h"

namespace depthscope::testing {
namespace {

const std::filesystem::path samples = DEPTHSCOPE_SAMPLES;

struct Case {
  std::string file, address;
};

std::vector<Case> cases() {
  std::vector<Case> all;
  std::ifstream list(samples / "cases.txt");
  for (Case one; list >> one.file >> one.address;) all.push_back(one);
  return all;
}

class Damage : public ::testing::TestWithParam<Case> {
 protected:
  void SetUp() override {
    const std::filesystem::path top = *std::filesystem::path(GetParam().file).begin();
    copy(samples / top, folder / top, std::filesystem::copy_options::recursive);
    whole = read_text_file(file, 1 << 20);
    intact = read_all(address);
    ASSERT_FALSE(intact.empty());
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / GetParam().file;
  std::string address = folder / GetParam().address, whole;
  std::vector<ReadFrame> intact;
};

// A list that is cut between two lines is another valid list, so only images must stay the same.
TEST_P(Damage, CutAnywhereGivesWholeFramesOrAnError) {
  size_t changed = 0;
  for (size_t length = whole.size(); length-- > 0;) {
    resize_file(file, length);
    const std::vector<ReadFrame> frames = read_all(address);
    changed += frames == intact ? 0 : 1;
    if (is_list(file)) continue;
    ASSERT_LE(frames.size(), intact.size()) << "cut to " << length;
    for (size_t i = 0; i < frames.size(); ++i) {
      ASSERT_EQ(frames[i].depth, intact[i].depth) << "cut to " << length;
      if (!frames[i].color.empty()) {
        ASSERT_EQ(frames[i].color, intact[i].color) << "cut to " << length;
      }
    }
  }
  EXPECT_GT(changed, 0);
}

TEST_P(Damage, ChangedBytesGiveFramesOrAnError) {
  std::mt19937 random(7);
  constexpr std::string_view likely{"019-.e ,\n\xFF\x7F\0", 12};
  size_t changed = 0;
  for (int round = 0; round < 200; ++round) {
    std::string bytes = whole;
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits)
      bytes[random() % bytes.size()] =
          round % 2 == 0 ? static_cast<char>(random()) : likely[random() % likely.size()];
    if (is_list(file) && may_name_other_folders(bytes)) continue;
    overwrite(file, bytes);
    changed += read_all(address) == intact ? 0 : 1;
  }
  EXPECT_GT(changed, 0);
}

// A program that links the library may have set any locale.
TEST_P(Damage, ADecimalCommaLocaleChangesNothing) {
  setenv("LOCPATH", samples.c_str(), 1);
  ASSERT_NE(std::setlocale(LC_NUMERIC, "decimal_comma"), nullptr);
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  const std::vector<ReadFrame> frames = read_all(address);
  std::setlocale(LC_NUMERIC, "C");
  EXPECT_TRUE(frames == intact);
}

INSTANTIATE_TEST_SUITE_P(Samples, Damage, ::testing::ValuesIn(cases()), [](const auto& instance) {
  std::string name = instance.param.file;
  for (char& c : name)
    if (std::isalnum(c) == 0) c = '_';
  return name;
});

}  // namespace
}  // namespace depthscope::testing
