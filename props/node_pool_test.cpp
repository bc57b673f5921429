#include <gtest/gtest.h>

#include "props/engine.hpp"

namespace vicinity::props {
namespace {

TEST(NodePool, FollowsItsModelAsAStateMachine) {
    for (const Trial& trial : trials_of("node_pool")) expect_pool_follows_model(300, trial.subject);
}

}  // namespace
}  // namespace vicinity::props
