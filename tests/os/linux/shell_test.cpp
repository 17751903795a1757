#include "core/os/shell.hpp"

#include <gtest/gtest.h>

TEST(Shell, QuotesWords) {
  EXPECT_EQ(glbeam::os::shell_command({"glbeam", "it's $(x) *.mat", "", "--x=-1:1:3"}),
            R"(glbeam 'it'\''s $(x) *.mat' '' --x=-1:1:3)");
}
