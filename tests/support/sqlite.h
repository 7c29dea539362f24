#pragma once

#include <gtest/gtest.h>
#include <sqlite3.h>

#include <QStringList>
#include <memory>

namespace limn {

// Another program's connection to a GeoPackage.
class Sqlite {
 public:
  explicit Sqlite(const QString& path) {
    sqlite3* opened = nullptr;
    EXPECT_EQ(sqlite3_open(path.toUtf8(), &opened), SQLITE_OK);
    handle_.reset(opened);
  }

  // Returns the first column.
  QStringList run(const char* statements) {
    QStringList values;
    const auto add = [](void* all, int /*count*/, char** row, char** /*names*/) {
      static_cast<QStringList*>(all)->append(row[0]);
      return 0;
    };
    EXPECT_EQ(sqlite3_exec(handle_.get(), statements, add, &values, nullptr), SQLITE_OK)
        << sqlite3_errmsg(handle_.get());
    return values;
  }

 private:
  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> handle_{nullptr, sqlite3_close};
};

}  // namespace limn
