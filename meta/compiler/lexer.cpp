#include "meta/compiler/lexer.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace glbeam::meta {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

template <class Predicate>
std::size_t run_length(std::string_view text, Predicate belongs) {
  return std::find_if_not(text.begin(), text.end(), belongs) - text.begin();
}

// Fills in the kind and text of the token that `rest` starts with, and returns its length.
std::size_t scan(std::string_view rest, Token& token) {
  std::size_t length = 1;
  if (is_letter(rest[0])) {
    token.kind = Token::Kind::name;
    length = run_length(rest, [](char c) { return is_letter(c) || is_digit(c); });
  } else if (is_digit(rest[0])) {
    token.kind = Token::Kind::number;
    length = run_length(rest, is_digit);
    if (rest.substr(length).starts_with('.')) length += 1 + run_length(rest.substr(length + 1), is_digit);
    for (const std::string_view mark : {"e-", "e+", "e"}) {
      if (!rest.substr(length).starts_with(mark)) continue;
      const std::size_t digits = run_length(rest.substr(length + mark.size()), is_digit);
      if (digits > 0) length += mark.size() + digits;
    }
  } else if (rest[0] == '"') {
    const std::size_t end = rest.find_first_of("\"\\\n", 1);
    if (end == std::string_view::npos || rest[end] != '"') {
      throw Error(token, "a string must end on its line, and hold no backslash");
    }
    token.kind = Token::Kind::text;
    token.text = rest.substr(1, end - 1);
    return end + 1;
  } else if (std::string_view("{}()[]:;,=+-*/").find(rest[0]) != std::string_view::npos) {
    token.kind = Token::Kind::symbol;
  } else {
    throw Error(token, fmt::format("unexpected character '{}'", rest[0]));
  }
  token.text = rest.substr(0, length);
  return length;
}

}  // namespace

Error::Error(const Token& where, std::string_view message)
    : std::runtime_error(fmt::format("{}:{}:{}: error: {}", where.file, where.line, where.column, message)) {}

std::vector<Token> tokenize(const std::string& file, std::string_view text) {
  std::vector<Token> tokens;
  Token here{.file = file, .line = 1, .column = 1};
  while (!text.empty()) {
    std::size_t length = 1;
    if (text[0] == '\n') {
      ++here.line;
      here.column = 0;
    } else if (text.starts_with("//")) {
      length = run_length(text, [](char c) { return c != '\n'; });
    } else if (text[0] != ' ' && text[0] != '\t' && text[0] != '\r') {
      length = scan(text, tokens.emplace_back(here));
    }
    here.column += static_cast<int>(length);
    text.remove_prefix(length);
  }
  tokens.push_back(here);
  return tokens;
}

}  // namespace glbeam::meta
