#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace glbeam::meta {

struct Token {
  enum class Kind { name, number, text, symbol, end };
  Kind kind = Kind::end;
  std::string text;  ///< A string's quotes are removed.
  std::string file;
  int line = 0;
  int column = 0;
};

/// Its message reads "file:line:column: error: ...".
class Error : public std::runtime_error {
 public:
  Error(const Token& where, std::string_view message);
};

/// The last token is of kind `end`.
std::vector<Token> tokenize(const std::string& file, std::string_view text);

}  // namespace glbeam::meta
