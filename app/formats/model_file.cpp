#include "app/formats/model_file.h"

#include <QFileInfo>

#include "app/formats/json.h"
#include "app/formats/model_json.h"
#include "app/formats/setup_json.h"

namespace limn {
namespace {

constexpr const char* kFormatName = "limn-model";

// A changed digit would otherwise go unnoticed.
QString checksumOf(QJsonObject root) {
  root.remove("checksum");
  return digestOf(compact(root));
}

// With its colour and its form, unless the setup has it.
void addClassOf(const EdgeClass& other, Setup& setup) {
  if (setup.classNamed(other.name) == nullptr) {
    setup.addClass(other.name, other.colour);
    setup.classes.back().form = other.form;
  }
}

}  // namespace

SavedModel readModel(const QString& path) {
  return naming(path, [&path] {
    const QJsonObject root = JsonFile(path).root();
    require(root["format"] == kFormatName, FileError::tr("this is not a Limn model"));
    versionIn(root, kModelVersion);
    Setup setup{.classes = classesOf(root["classes"].toArray()),
                .settings = settingsOf(root["settings"].toObject()),
                .model = modelIn(root["learned"])};
    require(root["checksum"] == checksumOf(root) && !setup.model.empty(),
            FileError::tr("the model is damaged (its checksum does not match)"));
    for (const std::string& label : setup.model.labels()) {
      setup.addClass(label);
    }
    return SavedModel{.learned = setup.model, .classes = setup.classes, .settings = setup.settings};
  });
}

QByteArray modelText(const SavedModel& model) {
  QJsonObject root{{"format", kFormatName},
                   {"version", kModelVersion},
                   {"classes", jsonOf(model.classes)},
                   {"settings", jsonOf(model.settings)},
                   {"learned", jsonOf(model.learned)}};
  root["checksum"] = checksumOf(root);
  return compact(root) + '\n';
}

void writeModel(const QString& path, const SavedModel& model) {
  if (model.learned.empty()) {
    throw FileError(path, FileError::tr("nothing has been learned yet: there is no edge to learn from"));
  }
  requireReplaceable(path, [&path] { std::ignore = readModel(path); });
  writeAtomically(path, modelText(model));
}

SavedModel objectModel() { return readModel(":/network/objects.limnmodel"); }

SavedModel taughtModelOf(const Annotation& annotation) {
  SavedModel model{.learned = taughtBy(annotation), .settings = annotation.setup.settings};
  std::ranges::copy_if(
      annotation.setup.classes, std::back_inserter(model.classes),
      [labels = model.learned.labels()](const EdgeClass& some) { return std::ranges::count(labels, some.name) > 0; });
  return model;
}

SavedModel modelOf(const Annotation& annotation) {
  const std::array taught{taughtBy(annotation)};
  return {.learned = annotation.setup.model.with(taught),
          .classes = annotation.setup.classes,
          .settings = annotation.setup.settings};
}

Setup startingFrom(const SavedModel& model, Setup setup, bool isUntouched) {
  setup.model = model.learned;
  setup.earlierModels.clear();
  if (isUntouched && !model.classes.empty()) {
    setup.classes.clear();
    setup.settings = model.settings;
  }
  for (const EdgeClass& edgeClass : model.classes) {
    addClassOf(edgeClass, setup);
  }
  return setup;
}

Setup withOffer(Setup setup, const SavedModel& model, bool isUntouched) {
  if (isUntouched && !model.learned.empty() && setup.model != model.learned) {
    return startingFrom(model, std::move(setup), true);
  }
  if (isUntouched && setup.model.empty() && setup.classes == Setup().classes && !model.classes.empty()) {
    setup.classes.clear();
  }
  for (const EdgeClass& edgeClass : model.classes) {
    if (std::ssize(setup.classes) < kMostClasses) {
      addClassOf(edgeClass, setup);
    }
  }
  return setup;
}

}  // namespace limn
