// What `glbeam info` says about a file that it cannot interpret. The text is itself a description to fill in.
#include "core/io/description/survey.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "core/io/container/container.hpp"
#include "core/io/open.hpp"
#include "core/io/read/series.hpp"

namespace glbeam::io {
namespace {

constexpr std::size_t survey_most_lines = 200;
constexpr std::size_t survey_most_nodes = 20000;
constexpr std::size_t survey_most_alike = 3;
constexpr std::size_t survey_most_attributes = 200;
constexpr std::size_t survey_longest_text = 80;
constexpr std::size_t survey_most_numbers = 1 << 16;
constexpr int survey_deepest = 12;

struct ArrayListing {
  void visit(const NodePtr& node, int depth) {
    const ArrayPtr array = node->array();
    if (array) add(node, array->format());
    add_attributes(node);
    if (array) return;
    // Of frame_1, frame_2 and so on, a few stand for all.
    std::map<std::string, std::size_t> alike;
    for (const std::string& name : depth < survey_deepest ? node->names() : std::vector<std::string>()) {
      const std::size_t seen = ++alike[name.substr(0, name.find_last_not_of("0123456789") + 1)];
      if (seen == survey_most_alike + 1) line(fmt::format("{} and more like it", node->path_to(name)));
      if (seen <= survey_most_alike && ++nodes <= survey_most_nodes) visit_child(node, name, depth + 1);
    }
  }

  void visit_child(const NodePtr& node, const std::string& name, int depth) try {
    const NodePtr child = node->find(name);
    if (!child) return;
    if (child->path() == node->path_to(name)) return visit(child, depth);
    line(fmt::format("{:<40} refers to /{}", node->path_to(name), child->path()));
  } catch (const InputError& error) {
    line(error.what());  // The rest of the file may be all that is needed.
  }

  void add_attributes(const NodePtr& node) {
    if (lines > survey_most_lines) return;
    for (const std::string& name : node->attribute_names()) {
      if (name.starts_with("MATLAB_") || name == "H5PATH") continue;
      if (++attributes == survey_most_attributes + 1) text += "#   (further attributes are left out)\n";
      if (attributes > survey_most_attributes) return;
      const std::string path = node->path_to("@" + name);
      const std::string words = node->attribute(name);
      if (const NodePtr values = node->find("@" + name); values && values->array()) {
        text += comment(array_line(values, values->array()->format()));
        keep(values, values->array()->format());
      } else if (!words.empty() && words.size() <= survey_longest_text) {
        text += comment(fmt::format("{:<40} text = \"{}\"", path, words));
      }
    }
  }

  static std::string array_line(const NodePtr& node, const ArrayFormat& format) {
    const bool single = count_of(format.shape) == 1 && !format.complex;
    return fmt::format("{:<40} {}{}", node->path().empty() ? "(the file)" : node->path(), format.text(),
                       single ? fmt::format(" = {:g}", node->numbers("").front()) : "");
  }

  static std::string comment(const std::string& entry) { return fmt::format("#   {}\n", printable(entry)); }

  void add(const NodePtr& node, const ArrayFormat& format) {
    if (node->attribute("MATLAB_class") == "char") return;
    line(array_line(node, format));
    keep(node, format);
  }

  void keep(const NodePtr& node, const ArrayFormat& format) {
    // Without a slash, a dot in a name would be read as MATLAB's.
    const bool plain = node->path().find_first_of(".({") == std::string::npos;
    arrays.push_back({(plain ? "" : "/") + node->path(), format});
    if (lines <= survey_most_lines && !format.complex && count_of(format.shape) <= survey_most_numbers)
      arrays.back().numbers = node->numbers("");
  }

  void line(const std::string& entry) {
    if (++lines <= survey_most_lines) text += comment(entry);
    if (lines == survey_most_lines + 1) text += "#   and more\n";
  }

  std::string text;
  std::size_t lines = 0;
  std::size_t attributes = 0;
  std::size_t nodes = 0;
  std::vector<ListedArray> arrays;
};

constexpr std::string_view survey_other_tables = R"(
[timing]
sampling_frequency_mhz = "?"
start_time_us = "?"  # of the first sample, after time zero
sound_speed_m_per_s = "?"
center_frequency_mhz = "?"  # estimated if left out
{}
[probe]
type = "linear"  # or phased, convex, matrix, points, row-column
pitch_mm = "?"

[transmit]
type = "plane"  # or focused, diverging, elements, delays, none
angles_deg = ["?"]  # one for each event
time_zero = "?"  # "first-firing", or "origin": when the wave passes the middle of the probe
)";

}  // namespace

std::string toml_quoted(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (static_cast<unsigned char>(letter) < ' ' || letter == 0x7f) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

// Samples are the most numerous as a rule, then channels; of the rest, events are stored closer together.
std::vector<std::string> guessed_axes(const ArrayFormat& format) {
  const Shape& shape = format.shape;
  std::vector<std::size_t> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::vector<std::string> names(shape.size(), "?");
  if (shape.size() > 2 && shape.back() == 2 && !format.complex) {
    names.back() = "iq";
    order.erase(order.begin());
  }
  for (const char* name : {"sample", "channel", "event", "frame", "acquisition"}) {
    if (order.empty()) break;
    const bool by_length = shape.size() - order.size() < (names.back() == "iq" ? 3U : 2U);
    const auto next = by_length
                          ? std::ranges::max_element(order, {}, [&](std::size_t axis) { return shape[axis]; })
                          : order.begin();
    names[*next] = name;
    order.erase(next);
  }
  return format.reordered(names);
}

Survey::Survey(const std::filesystem::path& surveyed) : file(std::filesystem::absolute(surveyed)) {
  naming(surveyed, [&] {
    const NodePtr root = open_container(file);
    ArrayListing found;
    if (root) found.visit(root, 0);
    is_raw = !root;
    arrays = std::move(found.arrays);
    listing = root ? fmt::format("# The arrays in {}:\n{}", printable(surveyed.string()), found.text)
                   : fmt::format("# {} is no MAT, HDF5 or NumPy file: {} bytes of raw numbers, perhaps.\n",
                                 printable(surveyed.string()), file_bytes(file)->size());
  });
}

std::size_t Survey::largest() const {
  return std::ranges::max_element(arrays, {},
                                  [](const ListedArray& each) { return count_of(each.format.shape); }) -
         arrays.begin();
}

std::string survey(const std::filesystem::path& file) {
  const Survey found(file);
  std::string text = found.listing;
  text += "#\n# A description to start from. Save it as NAME.toml, replace each \"?\", and open it.\n";
  text += fmt::format("version = 1\n\n[data]\nfile = {}\n", toml_quoted(found.file.generic_string()));
  bool complex = false;
  if (!found.arrays.empty()) {
    const ListedArray& samples = found.arrays[found.largest()];
    if (!samples.name.empty()) text += fmt::format("array = {}\n", toml_quoted(samples.name));
    const std::vector<std::string> axes = guessed_axes(samples.format);
    text +=
        fmt::format("axes = [\"{}\"]  # a guess, for {}\n", fmt::join(axes, "\", \""), samples.format.text());
    complex = samples.format.complex || std::ranges::count(axes, "iq") > 0;
  } else if (found.is_raw) {
    text +=
        "type = \"?\"  # such as \"int16\" or \"float32\"\n"
        "axes = [\"frame\", \"event\", \"channel\", \"sample\"]  # a guess; the last runs fastest\n"
        "shape = [-1, \"?\", \"?\", \"?\"]  # -1 for as many as the file holds\n";
  }
  return text + fmt::format(survey_other_tables, complex ? "demodulation_frequency_mhz = \"?\"\n" : "");
}

}  // namespace glbeam::io
