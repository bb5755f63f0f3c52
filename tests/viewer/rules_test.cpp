#include <gtest/gtest.h>

#include <semaphore>

#include "app/viewer/state/opened.h"
#include "app/viewer/state/panes.h"
#include "app/viewer/state/tasks.h"
#include "core/error.h"

namespace depthscope::viewer {
namespace {

using Texts = std::vector<std::string>;

Texts texts_of(const Notices& notices) {
  Texts texts;
  for (const Notice& notice : notices.all()) texts.push_back(notice.text);
  return texts;
}

Recording::Take take_ending_with(const RecordingStatus& total,
                                 std::optional<uint64_t> revision = {}) {
  return {"take.mcap",
          [] { return RecordingStatus{.is_on = true}; },
          [total] { return total; },
          {"depth"},
          revision};
}

Spot spot_in(size_t camera, int x) { return {.lane = camera, .pixel = {x, 0}}; }

TEST(Notices, KeepTheLastFewAndEachOnce) {
  Notices notices;
  for (const char* text : {"a", "b", "c", "d", "b", "e"}) notices.tell(text);
  EXPECT_EQ(texts_of(notices), (Texts{"c", "d", "b", "e"}));
}

TEST(Notices, GoOnceTheyHaveBeenOnShowUnlessTheyAreErrors) {
  Notices notices;
  notices.tell(std::string(40, 'x'));
  notices.attempt([] { fail("broken"); });
  EXPECT_EQ(notices.expire(100), 5);
  EXPECT_EQ(notices.expire(104), 1);
  EXPECT_EQ(notices.expire(105), std::nullopt);
  EXPECT_EQ(texts_of(notices), Texts{"broken"});
}

TEST(Tasks, WaitForTheirTurnAndAFailureStopsNoOther) {
  Notices notices;
  Tasks tasks(notices, [] {});
  tasks.later([] { fail("first"); });
  tasks.later([&] { tasks.later([&] { notices.tell("second"); }); });
  EXPECT_TRUE(notices.all().empty());
  EXPECT_TRUE(tasks.run_due());
  EXPECT_EQ(texts_of(notices), Texts{"first"});
  EXPECT_TRUE(tasks.run_due());
  EXPECT_EQ(texts_of(notices), (Texts{"first", "second"}));
  EXPECT_FALSE(tasks.run_due());
}

TEST(Tasks, ACancelledJobHasNoSequel) {
  Notices notices;
  std::counting_semaphore<> may_end(0), has_ended(0);
  Tasks tasks(notices, [&] { has_ended.release(); });
  for (const char* title : {"kept", "cancelled"})
    tasks.start_job(title, [&, title](Job&) {
      may_end.acquire();
      return [&, title] { notices.tell(title); };
    });
  tasks.cancel_jobs("cancelled");
  EXPECT_TRUE(tasks.is_running("kept"));
  EXPECT_FALSE(tasks.is_running("cancelled"));
  may_end.release(2);
  has_ended.acquire();
  has_ended.acquire();
  EXPECT_TRUE(tasks.run_due());
  EXPECT_EQ(texts_of(notices), Texts{"kept"});
  EXPECT_EQ(tasks.job_count(), 0U);
}

TEST(Recording, SaysWhatTheFileHoldsAndLacks) {
  Recording recording;
  Notices notices;
  recording.start(take_ending_with({.written = 3, .lost = 1, .problem = "the disk is full"}, 7));
  EXPECT_TRUE(recording.status().is_on);
  EXPECT_EQ(recording.planes().size(), 1U);
  recording.stop(8, notices);
  ASSERT_EQ(notices.all().size(), 3U);
  EXPECT_EQ(notices.all()[0].text, "Recorded 3 frames to take.mcap");
  EXPECT_EQ(notices.all()[1].text, "The recording lacks 1 frame: the disk is full");
  EXPECT_TRUE(notices.all()[2].text.starts_with("The preset was edited"));
  EXPECT_FALSE(recording.status().is_on);
  EXPECT_TRUE(recording.planes().empty());

  notices.dismiss();
  recording.start(take_ending_with({.written = 2}));
  recording.stop(9, notices);
  EXPECT_EQ(texts_of(notices), Texts{"Recorded 2 frames to take.mcap"});
}

TEST(Recording, HasStoppedEvenWhenItsFileCannotBeFinished) {
  Recording recording;
  Notices notices;
  recording.start({.finish = []() -> RecordingStatus { fail("the disk is gone"); }});
  EXPECT_THROW(recording.stop(1, notices), Error);
  EXPECT_FALSE(recording.is_on());
}

TEST(Recording, HoldsItsCameraAndItsKindUntilItStops) {
  Recording recording;
  Notices notices;
  Selection selection(recording, {});
  selection.meet_source(2, false);
  selection.take_tool(Tool::probe);
  recording.start(take_ending_with({}));
  EXPECT_THROW(selection.choose_camera(1), Error);
  EXPECT_THROW(selection.mark(spot_in(1, 0), true), Error);
  EXPECT_THROW(recording.set_filtered(true), Error);
  EXPECT_EQ(selection.camera(), 0U);
  EXPECT_TRUE(selection.marks().is_empty());
  EXPECT_FALSE(recording.is_filtered());
  selection.mark(spot_in(0, 0), true);
  EXPECT_TRUE(selection.marks().probe);

  recording.stop(1, notices);
  selection.choose_camera(1);
  recording.set_filtered(true);
  EXPECT_EQ(selection.camera(), 1U);
  EXPECT_TRUE(recording.is_filtered());
}

TEST(Selection, AProbeChoosesItsCameraAndOnlyTheLineOutlastsThat) {
  const Recording recording;
  Selection selection(recording, {});
  selection.meet_source(2, false);
  for (const Tool tool : {Tool::line, Tool::box}) {
    selection.take_tool(tool);
    selection.mark(spot_in(0, 1), true);
    selection.mark(spot_in(0, 5), false);
  }
  selection.take_tool(Tool::probe);
  selection.mark(spot_in(1, 3), true);
  EXPECT_EQ(selection.camera(), 1U);
  EXPECT_EQ(selection.marks(), (Marks{spot_in(1, 3), {{spot_in(0, 1), spot_in(0, 5)}}}));
}

TEST(Selection, TwoClicksMakeALineAndAThirdStartsAnother) {
  const Recording recording;
  Selection selection(recording, {});
  selection.take_tool(Tool::line);
  selection.mark(spot_in(0, 1), true);
  selection.mark(spot_in(0, 2), true);
  EXPECT_EQ(selection.marks().line, (std::array{spot_in(0, 1), spot_in(0, 2)}));
  selection.mark(spot_in(0, 3), true);
  EXPECT_EQ(selection.marks().line, (std::array{spot_in(0, 3), spot_in(0, 3)}));
}

TEST(Selection, CamerasOutlastACorrectionAndTheChosenOneIsAlwaysInUse) {
  const Recording recording;
  Selection selection(recording, {});
  selection.meet_source(3, false);
  selection.choose_camera(2);
  selection.switch_camera(1, false);
  selection.switch_camera(2, false);
  selection.meet_source(3, true);
  EXPECT_FALSE(selection.is_in_use(1));
  EXPECT_TRUE(selection.is_in_use(2));
  selection.meet_source(2, true);
  EXPECT_EQ(selection.camera(), 0U);
  EXPECT_TRUE(selection.is_on(1));
}

TEST(Selection, ADropperGoesWithItsPassOrForATool) {
  const Recording recording;
  const Preset preset = load_preset("default");
  Selection selection(recording, preset);
  const Dropper dropper{selection.open_pass()};
  selection.toggle_dropper(dropper);
  selection.follow(preset);
  EXPECT_FALSE(selection.is_moving());
  selection.follow({});
  EXPECT_TRUE(selection.is_moving());
  selection.toggle_dropper(dropper);
  selection.take_tool(Tool::box);
  EXPECT_FALSE(selection.dropper());
}

TEST(Panes, TheActiveOneIsOnScreenAndFillsTheWindowAlone) {
  Preferences preferences;
  Panes panes(preferences);
  panes.show({.plane = "mask"});
  EXPECT_EQ(preferences.panes[2].plane, "mask");
  panes.set_count(1);
  EXPECT_EQ(panes.on_screen()[0].plane, "mask");
  panes.set_count(2);
  EXPECT_EQ(panes.active(), 1U);
}

TEST(FrameMarks, AreSteppedThroughByRunsWhoeverFoundThem) {
  FrameMarks marks;
  marks.set("one", {{9, "a"}, {3, "a"}, {4, "a"}, {5, "a"}, {5, "b", "worse", true}});
  marks.set("other", {{7, "a"}});
  EXPECT_EQ(marks.marked_frames(), 5U);
  EXPECT_EQ(marks.run_after(0), 3);
  EXPECT_EQ(marks.run_after(3), 5);
  EXPECT_EQ(marks.run_after(5), 7);
  EXPECT_EQ(marks.run_after(9), std::nullopt);
  EXPECT_EQ(marks.run_before(5), 3);
  EXPECT_EQ(marks.run_before(3), std::nullopt);
  EXPECT_EQ(marks.at(5)[0]->text, "worse");
  marks.set("one", {});
  EXPECT_EQ(marks.first_from(0), 7);
}

TEST(Opened, ACorrectedSourcePlaysOnAndARecordedOneIsNotReplaced) {
  const render::Instance instance;
  interop::ScreenPath path = interop::choose_screen_path(instance, {}, BackendRequest::cpu);
  Recording recording;
  Opened opened(path, recording, [] {});
  const auto demo = [](const char* address) {
    return std::make_shared<Stream>(Texts{address}, SourceOptions{});
  };
  EXPECT_FALSE(opened.show(demo("demo:64x48")));
  opened.seek(7);
  opened.dismiss_warnings();
  EXPECT_TRUE(opened.show(demo("demo:64x48")));
  EXPECT_EQ(opened.status().position, 7);
  EXPECT_TRUE(opened.are_warnings_dismissed());
  EXPECT_FALSE(opened.show(demo("demo:32x24")));
  EXPECT_EQ(opened.status().position, 0);
  EXPECT_FALSE(opened.are_warnings_dismissed());

  recording.start(take_ending_with({}));
  EXPECT_THROW(opened.show(demo("demo:64x48")), Error);
  EXPECT_EQ(opened.stream()->title(), "demo:32x24");
}

}  // namespace
}  // namespace depthscope::viewer
