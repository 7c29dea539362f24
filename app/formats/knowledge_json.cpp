#include "app/formats/knowledge_json.h"

#include <charconv>
#include <numeric>

#include "app/formats/built_in_model.h"
#include "app/formats/geojson.h"
#include "engine/pipeline/experience.h"

namespace limn {
namespace {

constexpr int kMostPatches = 1024;
constexpr int kMostComponents = 32;
constexpr int kMostPieces = 16;
constexpr double kLargestValue = 1e4;
constexpr double kLongestCourse = 500;

// The double with the fewest digits that is still this float.
double shortest(float value) {
  std::array<char, 32> digits{};
  double result = 0;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, result);
  return result;
}

QJsonArray listOf(std::span<const float> values) {
  QJsonArray list;
  std::ranges::transform(values, std::back_inserter(list), shortest);
  return list;
}

template <typename Array>
QJsonArray columnsOf(const Array& array) {
  return listOf({array.data(), static_cast<size_t>(array.size())});
}

void check(bool condition, const char* part) {
  require(condition, FileError::tr("the model is damaged (\"%1\")").arg(part));
}

std::vector<float> floatsIn(const QJsonValue& list, const char* part, qsizetype count, double least, double most) {
  std::vector<float> values;
  for (const auto& value : list.toArray()) {
    check(value.isDouble() && value.toDouble() >= least && value.toDouble() <= most, part);
    values.push_back(static_cast<float>(value.toDouble()));
  }
  check(std::ssize(values) == count, part);
  return values;
}

float floatIn(const QJsonObject& object, const char* key, double least, double most) {
  return static_cast<float>(numberIn(object, key, NAN, least, most));
}

QJsonObject jsonOf(const GaussianMixture& mixture) {
  return {{"weights", columnsOf(mixture.weights)},
          {"means", columnsOf(mixture.means)},
          {"variances", columnsOf(mixture.variances)}};
}

GaussianMixture mixtureOf(const QJsonValue& json, int columns) {
  const qsizetype count = json["weights"].toArray().size();
  check(count <= kMostComponents, "weights");
  const auto table = [&](const char* key, int width, double least) {
    return Eigen::ArrayXXf(
        Eigen::ArrayXXf::Map(floatsIn(json[key], key, count * width, least, kLargestValue).data(), count, width));
  };
  return {table("weights", 1, 1e-38), table("means", columns, -kLargestValue), table("variances", columns, 1e-9)};
}

QJsonObject jsonOf(const Fit& fit) {
  QJsonArray patches;
  for (int i = 0; i < fit.dictionary.patches.size(); ++i) {
    patches.append(listOf(std::vector<float>(fit.dictionary.patches[i].begin(), fit.dictionary.patches[i].end())));
  }
  return {{"level", fit.level},
          {"mixtures", QJsonObject{{"onEdge", jsonOf(fit.likeness.onEdge)},
                                   {"offEdge", jsonOf(fit.likeness.offEdge)},
                                   {"weight", shortest(fit.likenessWeight)}}},
          {"dictionary", QJsonObject{{"cellSize", fit.dictionary.cellSize()},
                                     {"patches", patches},
                                     {"weights", listOf(fit.dictionary.weights)},
                                     {"sigmaSquared", shortest(fit.sigmaSquared)}}}};
}

Dictionary dictionaryOf(const QJsonObject& json, const Model& model) {
  const QJsonArray patches = json["patches"].toArray();
  check(json["cellSize"] == model.dictionary.cellSize() && !patches.isEmpty() && patches.size() <= kMostPatches,
        "dictionary");
  Dictionary dictionary{.patches = PatchSet(model.dictionary.patches.shape()),
                        .weights = floatsIn(json["weights"], "weights", patches.size(), 1e-20, 1)};
  for (int index = 0; const auto& list : patches) {
    const std::vector<float> pixels =
        floatsIn(list, "patches", list.toArray().size(), 0, square(dictionary.cellSize()) - 1);
    const Patch patch(pixels.begin(), pixels.end());
    check(std::ranges::adjacent_find(patch, std::greater_equal()) == patch.end() && patch.empty() == (index == 0) &&
              dictionary.patches.insert(patch) == index,
          "patches");
    ++index;
  }
  return dictionary;
}

Fit fitOf(const QJsonObject& json, const Model& model) {
  int columns = 0;
  for (const Filter filter : model.filters) {
    columns += infoOf(filter).count;
  }
  const QJsonObject mixtures = json["mixtures"].toObject();
  Fit fit{.level = wholeNumberIn(json, "level", -1),
          .likeness = {mixtureOf(mixtures["onEdge"], columns), mixtureOf(mixtures["offEdge"], columns)},
          .likenessWeight = floatIn(mixtures, "weight", 0, 1),
          .dictionary = dictionaryOf(json["dictionary"].toObject(), model),
          .sigmaSquared = floatIn(json["dictionary"].toObject(), "sigmaSquared", 0.05, 100)};
  check((fit.likeness.onEdge.size() == 0) == (fit.likeness.offEdge.size() == 0), "mixtures");
  return fit;
}

QJsonObject jsonOf(const Exemplar& exemplar) {
  QJsonArray levels;
  for (const std::vector<Traits>& pieces : exemplar.reading.pieces) {
    QJsonArray list;
    std::ranges::transform(pieces, std::back_inserter(list), listOf);
    levels.append(list);
  }
  return {{"isEdge", exemplar.isEdge},
          {"worth", shortest(exemplar.worth)},
          {"detectors", listOf(exemplar.reading.heights)},
          {"traits", levels},
          {"course", positionsOf(exemplar.reading.course)}};
}

Exemplar exemplarOf(const QJsonObject& json, int detectors) {
  Exemplar exemplar{.isEdge = flagIn(json, "isEdge", true), .worth = floatIn(json, "worth", 1e-20, 1e9)};
  Reading& reading = exemplar.reading;
  reading.heights = floatsIn(json["detectors"], "detectors", detectors, 0, 1);
  reading.course = json["course"].toArray().isEmpty() ? Polyline() : lineOf(json["course"]);
  check(reading.course.empty() ||
            (lengthOf(reading.course) <= kLongestCourse && cv::norm(reading.course.front()) <= kLongestCourse),
        "course");
  for (int level = 0; level < kBankLevels; ++level) {
    const QJsonArray pieces = json["traits"][level].toArray();
    check(!pieces.isEmpty() && pieces.size() <= kMostPieces, "traits");
    for (const auto& piece : pieces) {
      Traits& traits = reading.pieces.at(level).emplace_back();
      std::ranges::copy(floatsIn(piece, "traits", std::ssize(traits), -kLargestValue, kLargestValue), traits.begin());
    }
  }
  return exemplar;
}

QJsonObject jsonOf(const Experience& experience) {
  QJsonArray exemplars;
  for (const Exemplar& exemplar : experience.exemplars) {
    exemplars.append(jsonOf(exemplar));
  }
  QJsonObject json{{"worth", shortest(experience.worth)},
                   {"detectors", listOf(experience.focus.weights)},
                   {"bias", shortest(experience.bias)},
                   {"exemplars", exemplars}};
  if (experience.fit) {
    json["fit"] = jsonOf(*experience.fit);
  }
  return json;
}

Experience experienceOf(const QJsonObject& json, const Model& model) {
  const int kinds = countOf(model.kindCosts);
  const std::vector<float> weights = floatsIn(json["detectors"], "detectors", kinds * kBankLevels, 0, 1);
  check(std::abs(std::accumulate(weights.begin(), weights.end(), 0.0) - 1) < 0.01, "detectors");
  const auto finest =
      static_cast<int>(std::ranges::find_if(weights, [](float weight) { return weight > 0; }) - weights.begin());
  Experience experience{.worth = floatIn(json, "worth", 1e-20, 1e9),
                        .focus = {weights, finest / kinds},
                        .bias = floatIn(json, "bias", -20, 20)};
  check(json["exemplars"].toArray().size() <= 2 * Experience::kMostExemplars, "exemplars");
  for (const auto& exemplar : json["exemplars"].toArray()) {
    experience.exemplars.push_back(exemplarOf(exemplar.toObject(), countOf(weights)));
  }
  if (json.contains("fit")) {
    experience.fit = fitOf(json["fit"].toObject(), model);
  }
  return experience;
}

}  // namespace

QJsonObject jsonOf(const SharedKnowledge& knowledge) {
  QJsonObject classes;
  for (const auto& [label, experience] : knowledge->classes) {
    classes[QString::fromStdString(label)] = jsonOf(experience);
  }
  return {{"preset", kPresetNames[static_cast<int>(knowledge->preset)]}, {"classes", classes}};
}

SharedKnowledge knowledgeOf(const QJsonValue& json) {
  Knowledge knowledge{.preset = static_cast<Preset>(choiceIn(json.toObject(), "preset", kPresetNames, 0))};
  const QJsonObject classes = json["classes"].toObject();
  check(classes.size() <= kMostClasses, "classes");
  for (auto entry = classes.begin(); entry != classes.end(); ++entry) {
    knowledge.classes[entry.key().toStdString()] = experienceOf(entry->toObject(), *sharedModel(knowledge.preset));
  }
  return SharedKnowledge(std::move(knowledge));
}

}  // namespace limn
