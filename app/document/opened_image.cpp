#include "app/document/opened_image.h"

#include "app/document/vault.h"
#include "app/formats/annotation_file.h"

namespace limn {
namespace {

OpenedImage fromAnnotation(const QString& path, const QString& movedImage) {
  OpenedImage opened;
  opened.origin = {
      .path = path, .digest = digestOf(contentsOf(path)), .refusal = {}, .imageHasMoved = !movedImage.isEmpty()};
  opened.annotation = readAnnotation(path);
  QString& image = opened.annotation.imagePath;
  // If the two were renamed together, the image beside the annotation is the one meant.
  const QString beside = path.chopped(QString(kAnnotationSuffix).size());
  image = !movedImage.isEmpty() ? movedImage : QFileInfo(beside).isFile() ? beside : image;
  if (!QFileInfo::exists(image)) {
    throw MissingImage(image, FileError::tr("there is no such file"));
  }
  opened.image = openImage(image);
  requireSize(opened.annotation, path, opened.image->size());
  return opened;
}

OpenedImage fromImage(const QString& path) {
  OpenedImage opened;
  opened.image = openImage(path);
  Origin& origin = opened.origin;
  origin.path = path + kAnnotationSuffix;
  try {
    const QByteArray digest = digestOf(contentsOf(origin.path));
    if (QFileInfo::exists(origin.path)) {
      Annotation saved = readAnnotation(origin.path);
      requireSize(saved, origin.path, opened.image->size());
      opened.annotation = std::move(saved);
    }
    origin.digest = digest;
  } catch (const Error& error) {
    origin.refusal = error.what();
  }
  opened.annotation.imagePath = path;
  opened.annotation.imageSize = opened.image->size();
  return opened;
}

void recover(OpenedImage& opened) {
  const QString path = Vault(opened.origin.path).recoveryPath();
  if (!QFileInfo::exists(path)) {
    return;
  }
  try {
    Annotation recovered = readAnnotation(path);
    requireSize(recovered, path, opened.image->size());
    recovered.imagePath = opened.annotation.imagePath;
    opened.annotation = std::move(recovered);
    opened.origin.isRecovered = true;
  } catch (const Error&) {
    // It belongs to another image of this name, or to a newer Limn: put it out of harm's way.
    Vault(opened.origin.path).keepVersion(contentsOf(path), true);
    QFile::remove(path);
  }
}

}  // namespace

OpenedImage openForAnnotating(const QString& path, const QString& movedImage, const std::stop_token& stop) {
  const QString absolute = QFileInfo(path).absoluteFilePath();
  OpenedImage opened = path.endsWith(kAnnotationSuffix, Qt::CaseInsensitive) ? fromAnnotation(absolute, movedImage)
                                                                             : fromImage(absolute);
  recover(opened);
  fitStrokes(opened.annotation);
  opened.scale = opened.image->scale();
  opened.picture = pictureOf(*opened.image, stop);
  return opened;
}

}  // namespace limn
