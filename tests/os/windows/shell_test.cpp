#include "core/os/shell.hpp"

#include <gtest/gtest.h>

TEST(Shell, QuotesWords) {
  EXPECT_EQ(glbeam::os::shell_command(
                {"glbeam", R"(C:\a\b.mat)", "it's ‘$(x)’", "--x=-1:1:3", "--at=1,2", "@a", "-o", "-a.png"}),
            R"(glbeam C:\a\b.mat 'it''s ‘‘$(x)’’' --x=-1:1:3 '--at=1,2' '@a' -o '-a.png')");
}
