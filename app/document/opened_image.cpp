#include "app/document/opened_image.h"

#include "app/batch/folder.h"
#include "app/document/vault.h"
#include "app/formats/annotation_file.h"
#include "app/formats/answers.h"
#include "app/images/pyramid.h"

namespace limn {
namespace {

constexpr double kMostPreviewedPixels = 25e6;

Annotation fromAnnotation(OpenedImage& opened, const QString& path, const QString& movedImage) {
  opened.origin = {.path = path, .digest = digestOfFile(path), .refusal = {}, .imageHasMoved = !movedImage.isEmpty()};
  Annotation annotation = readAnnotation(path);
  const QString image = movedImage.isEmpty() ? imageOf(annotation, path) : movedImage;
  if (!QFileInfo::exists(image)) {
    throw MissingImage(image, FileError::tr("there is no such file"));
  }
  opened.image = openImage(image);
  return fittedTo(*opened.image, std::move(annotation), path);
}

Annotation besideImage(OpenedImage& opened) {
  Origin& origin = opened.origin;
  origin.path = opened.image->path + kAnnotationSuffix;
  try {
    const QByteArray digest = digestOfFile(origin.path);
    Annotation annotation = annotationOf(*opened.image);
    origin.digest = digest;
    return annotation;
  } catch (const Error& error) {
    origin.refusal = error.what();
    return blankAnnotation(*opened.image);
  }
}

void recover(OpenedImage& opened, Annotation& annotation) {
  const QString path = Vault(opened.origin.path).recoveryPath();
  if (!QFileInfo::exists(path)) {
    return;
  }
  try {
    annotation = fittedTo(*opened.image, readAnnotation(path), path);
    opened.origin.isRecovered = true;
  } catch (const Error&) {
    // It belongs to another image of this name, or to a newer Limn: put it out of harm's way.
    Vault(opened.origin.path).keepVersion(contentsOf(path), true);
    QFile::remove(path);
  }
}

// A stack opens at the first slice that is not done.
Frozen stateOf(Annotation annotation) {
  std::map<int, Sheet> sheets;
  for (const auto& [slice, state] : std::exchange(annotation.slices, {})) {
    sheets[slice] = {.proposals = {.areCurrent = state.isCurrent, .freshTiles = state.freshTiles},
                     .taught = state.taught};
  }
  for (Curve& curve : std::exchange(annotation.curves, {})) {
    Sheet& sheet = sheets[curve.slice];
    (curve.state == CurveState::Proposed ? sheet.proposals.curves : sheet.kept).put(std::move(curve));
  }
  int slice = 0;
  while (slice < annotation.sliceCount && annotation.isDone(slice)) {
    ++slice;
  }
  slice %= annotation.sliceCount;
  sheets.try_emplace(slice);
  return {.head = std::move(annotation), .sheets = std::move(sheets), .slice = slice};
}

}  // namespace

QString imageOf(const Annotation& annotation, const QString& path) {
  // If the two were renamed together, the image beside the annotation is the one meant.
  const QString beside =
      path.endsWith(kAnnotationSuffix, Qt::CaseInsensitive) ? path.chopped(QString(kAnnotationSuffix).size()) : "";
  return QFileInfo(beside).isFile() ? beside : annotation.imagePath;
}

OpenedImage openForAnnotating(const Opening& opening, const std::stop_token& stop) {
  const QString path = QFileInfo(opening.path).absoluteFilePath();
  OpenedImage opened;
  Annotation annotation;
  if (path.endsWith(kAnnotationSuffix, Qt::CaseInsensitive)) {
    annotation = fromAnnotation(opened, path, opening.movedImage);
  } else {
    opened.image = opening.ready ? opening.ready : openImage(path);
    annotation = besideImage(opened);
  }
  recover(opened, annotation);
  const ImageFile& image = *opened.image;
  // The slices without marks learn from these, which an older file or a sudden end may have left unread.
  if (annotation.sliceCount > 1 && taughtBy(annotation).empty()) {
    Pipeline pipeline;
    catchUp(annotation, image, {.slices = {}, .detail = Detail::Lessons, .stop = stop}, pipeline);
  }
  opened.state = stateOf(std::move(annotation));
  // This reads every pixel, so it also finds any damage.
  if (image.size.area() <= kMostPreviewedPixels) {
    opened.overview = Pyramid(image.slice(opened.state.slice, opened.state.head.setup.stacking))
                          .draw({.level = Pyramid::topLevel(image.size)}, {}, stop);
  }
  return opened;
}

}  // namespace limn
