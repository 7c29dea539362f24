#include "app/document/opened_image.h"

#include <QFileInfo>

#include "app/images/image_file.h"
#include "engine/core/error.h"

namespace limn {
namespace {

OpenedImage fromAnnotation(const QString& path) {
  OpenedImage opened;
  opened.annotation = readAnnotation(path);
  opened.annotationPath = path;
  // If the two were renamed together, the image beside the annotation is the one meant.
  const QString beside = path.chopped(QString(kAnnotationSuffix).size());
  if (QFileInfo(beside).isFile() && !QFileInfo::exists(opened.annotation.imagePath)) {
    opened.annotation.imagePath = beside;
  }
  opened.image = openImage(opened.annotation.imagePath);
  requireSize(opened.annotation, path, opened.image->size());
  return opened;
}

OpenedImage fromImage(const QString& path) {
  OpenedImage opened;
  opened.image = openImage(path);
  const QString beside = path + kAnnotationSuffix;
  try {
    if (QFileInfo::exists(beside)) {
      Annotation saved = readAnnotation(beside);
      requireSize(saved, beside, opened.image->size());
      opened.annotation = std::move(saved);
    }
    opened.annotationPath = beside;
  } catch (const Error& error) {
    opened.refusal = error.what();
  }
  opened.annotation.imagePath = path;
  opened.annotation.imageSize = opened.image->size();
  return opened;
}

}  // namespace

OpenedImage openForAnnotating(const QString& path, const std::stop_token& stop) {
  const QString absolute = QFileInfo(path).absoluteFilePath();
  OpenedImage opened =
      path.endsWith(kAnnotationSuffix, Qt::CaseInsensitive) ? fromAnnotation(absolute) : fromImage(absolute);
  opened.picture = pictureOf(*opened.image, stop);
  return opened;
}

}  // namespace limn
