// Writing an annotation for other programs. docs/exchange.md describes the formats.
#pragma once

#include "app/formats/answers.h"
#include "app/images/pyramid.h"

namespace limn {

struct Export;

struct OutputFormat {
  enum Holds { Curves = 1, Slices = 2, Map = 4, Classes = 8, States = 16, Everything = 31 };

  // For a format in which one file can hold many images.
  struct Listing {
    const char* name = "";  // Of that file, unless the user gives one.
    const char* head = nullptr;
    QByteArray (*rowsOf)(Export& job) = nullptr;
    const char* tail = "";
  };

  const char* name;
  const char* suffix;
  const char* description;  // To be translated in the context "OutputFormat".
  int holds;
  void (*write)(Export& job) = nullptr;  // Atomically. Null for a listing.
  Listing listing{};

  // Whether it is drawn from the engine's beliefs, and not from curves.
  [[nodiscard]] bool isProbabilityMap() const;
};

// The annotation file itself comes last.
[[nodiscard]] std::span<const OutputFormat> outputFormats();
// Their names and their suffixes, each once.
[[nodiscard]] std::vector<std::string> outputFormatNames();
// The first that has the name, or that as its suffix, and fits the path. Either may be empty. Throws FileError.
[[nodiscard]] const OutputFormat& outputFormatOf(const QString& path, const QString& name = {});

struct ExportOptions {
  static constexpr int kWidestLine = 99;

  std::optional<int> slice{};  // Otherwise all, or the first if the format holds only one.
  bool withProposals = true;
  bool onlyChecked = false;
  bool inPixels = false;  // Even if the image is georeferenced.
  int width = 1;          // Of the lines in a mask.
  bool inverted = false;
  Display display{};     // Of an overlay.
  QStringList inputs{};  // Besides the image. None is overwritten.
};

struct ExportReport {
  int drawn = 0;
  int accepted = 0;
  int proposed = 0;
  QStringList notes{};  // What the format could not hold, and the like.

  ExportReport& operator+=(const ExportReport& other);
  // Such as "3 drawn, 0 accepted and 41 proposed curves".
  [[nodiscard]] QString counts() const;
};

// Brings annotations up to date and writes them. Use one from one thread at a time.
class Exporter {
 public:
  Exporter(const OutputFormat& format, ExportOptions options, Pipeline& pipeline, std::stop_token stop = {},
           OnProgress progress = {});

  // Throws Error or Stopped, and then leaves no file.
  ExportReport write(const QString& path, Annotation annotation, const ImageFile& image);
  // The image's part of a listing at `path`, as the next in it.
  [[nodiscard]] QByteArray rowsOf(const QString& path, Annotation annotation, const ImageFile& image,
                                  ExportReport& report);

  // The slices that would be written.
  [[nodiscard]] std::vector<int> slicesOf(const Annotation& annotation, const ImageFile& image) const;

 private:
  [[nodiscard]] Export prepare(const QString& path, Annotation& annotation, const ImageFile& image);

  const OutputFormat& format_;
  ExportOptions options_;
  Pipeline& pipeline_;
  std::stop_token stop_;
  OnProgress progress_;
  int listed_ = 0;
};

}  // namespace limn
