// The pictures, figures and movies among a capture's outputs.
#pragma once

#include <list>
#include <map>

#include "core/graph/progress.hpp"
#include "core/io/write/image_writer.hpp"
#include "core/io/write/movie.hpp"
#include "core/render/picture.hpp"

namespace glbeam {

/// As SVG if the file's name says so, and otherwise as PNG. `texts` are keywords and their values, in ASCII.
void write_figure(io::PendingFile& file, const render::Figure& figure, const DisplaySettings& display,
                  const std::map<std::string, std::string>& texts = {});

/// Of a file that is to hold the picture.
DisplaySettings display_for(const std::filesystem::path& file, DisplaySettings display);

/// How many images go into numbered files, and how many into a movie.
struct PictureCounts {
  std::size_t numbered = 1;
  std::size_t in_movie = 1;
};

/// The first file that an output's name stands for.
std::filesystem::path first_file(const std::filesystem::path& output, const PictureCounts& counts);

class PictureFiles {
 public:
  /// It adds the files that it opens to `files`, for the caller to commit.
  PictureFiles(std::list<io::PendingFile>& files, const io::ImageSeries& series, const PictureCounts& counts)
      : files_(files), series_(series), counts_(counts) {}

  void open(const std::filesystem::path& output, const DisplaySettings& display);
  /// How many images they take.
  [[nodiscard]] std::size_t image_count() const;
  /// The renderer's image, for those files that take the one with this number.
  void write(std::size_t index, render::Renderer& renderer, const DisplaySettings& display);
  /// False if cancelled.
  bool finish(const Progress& progress);

 private:
  struct Numbered {
    std::filesystem::path name;
    io::PendingFile* first;
  };

  [[nodiscard]] std::map<std::string, std::string> texts_of(std::size_t index) const;

  std::list<io::PendingFile>& files_;
  const io::ImageSeries& series_;
  PictureCounts counts_;
  std::vector<Numbered> numbered_;
  std::list<io::MovieWriter> movies_;
};

}  // namespace glbeam
