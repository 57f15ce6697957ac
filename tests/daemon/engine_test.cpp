#include "daemon/milter/engine.h"

#include <future>
#include <thread>

#include "daemon/milter/milter_client.h"
#include "tests/rules/rule_support.h"

namespace riddle {
namespace {

using namespace std::chrono_literals;

class RunningEngine : public testing::Test {
 protected:
  RunningEngine() {
    site_.config.set(
        std::make_shared<LoadedConfig>(Settings{}, std::vector{rules_from("rules: []")}));
  }

  SendResult send() {
    const MilterTarget target{listener_.address(), {.recipients = {"a@b"}}, 30s};
    return MilterClient(target).send("Subject: hi\n\nhello\n", "Q");
  }

  bool comes_to_be(bool alive) {
    for (int look = 0; look < 3000 && engine_->is_alive(1ms) != alive; ++look) {
      std::this_thread::sleep_for(10ms);
    }
    return engine_->is_alive(alive ? 10s : 1ms) == alive;
  }

  Site site_;
  Log log_{{}};
  Listener listener_{SocketAddress{.port = 0}};
  std::unique_ptr<Engine> engine_;
};

TEST_F(RunningEngine, IsNotAliveWhileALoopIsStuck) {
  std::promise<void> stuck;
  std::promise<void> release;
  site_.report = [&](const Outcome& /*outcome*/) {
    stuck.set_value();
    release.get_future().wait();
  };
  engine_ = start_asio_engine(listener_, 2, site_, log_);
  auto sending = std::async(std::launch::async, [&] { return send(); });
  stuck.get_future().wait();
  EXPECT_TRUE(comes_to_be(false));
  release.set_value();
  EXPECT_EQ(sending.get().answer, Action::accept);
  EXPECT_TRUE(comes_to_be(true));
  engine_.reset();
}

TEST_F(RunningEngine, BugOutsideTheRulesEndsOnlyItsOwnConnection) {
  std::atomic<int> reports = 0;
  site_.report = [&](const Outcome& /*outcome*/) {
    if (++reports == 1) throw std::logic_error("a bug");
  };
  engine_ = start_asio_engine(listener_, 1, site_, log_);
  MilterClient other({listener_.address(), {.recipients = {"a@b"}}, 30s});
  EXPECT_THAT(error_of([&] { send(); }), HasSubstr("closed the connection"));
  EXPECT_EQ(other.send("Subject: hi\n\n", "Q").edits.size(), 1);
  engine_.reset();
}

}  // namespace
}  // namespace riddle
