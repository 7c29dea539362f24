// A vector layer reads no other file.
#include "tests/support/exchange_fixture.h"
#include "tests/support/sqlite.h"

namespace limn {
namespace {

class GisLinks : public ExchangeFixture {
 protected:
  [[nodiscard]] auto reading(const QString& name) const {
    return [=, this] { std::ignore = importMarks(name, *file); };
  }
};

TEST_F(GisLinks, AGeoPackageWithATableInAnotherFileIsRefused) {
  const QString table = "CREATE VIRTUAL TABLE linked USING/**/VirtualShape(''" + siblingOf(exported("other.shp"), "") +
                        "'', ''UTF-8'', -1)";
  Sqlite(exported("a.gpkg"))
      .run(("PRAGMA writable_schema = ON; INSERT INTO sqlite_master VALUES ('table', 'linked', 'linked', 0, '" + table +
            "')")
               .toUtf8());
  EXPECT_THAT(reading(path("a.gpkg")), failsWith("its table linked is not stored in it"));
  ASSERT_TRUE(QFile::copy(path("a.gpkg"), path("named.dxf")));
  EXPECT_THAT(reading(path("named.dxf")), failsWith("not stored in it"));
  EXPECT_THAT(runLimn({"export", image, "-o", path("a.gpkg")}).errors, testing::HasSubstr("not stored in it"));
}

TEST_F(GisLinks, ViewsAreCountedAndNeverRun) {
  Sqlite(exported("a.gpkg"))
      .run(
          "CREATE VIEW endless AS WITH RECURSIVE n(fid) AS (SELECT 1 UNION ALL SELECT fid + 1 FROM n) SELECT n.fid, "
          "geom "
          "FROM n, edges; INSERT INTO gpkg_contents (table_name, data_type, srs_id) VALUES ('endless', 'features', -1);"
          "INSERT INTO gpkg_geometry_columns VALUES ('endless', 'geom', 'LINESTRING', -1, 0, 0)");
  const Imported imported = importMarks(path("a.gpkg"), *file);
  EXPECT_EQ(imported.annotation.curves.size(), 3);
  EXPECT_THAT(imported.notes, testing::ElementsAre("Skipped layers that are views: 1"));

  Sqlite(path("a.gpkg")).run("DROP TABLE gpkg_extensions; CREATE VIEW gpkg_extensions AS SELECT * FROM endless");
  EXPECT_THAT(reading(path("a.gpkg")), failsWith("gpkg_extensions is not stored in it"));
}

TEST_F(GisLinks, NeitherAVirtualLayerNorAVirtualPathIsFollowed) {
  const QByteArray link = "<OGRVRTDataSource><OGRVRTLayer name=\"other\"><SrcDataSource>" +
                          exported("other.shp").toUtf8() + "</SrcDataSource></OGRVRTLayer></OGRVRTDataSource>";
  for (const QString name : {"a.gpkg", "a.shp", "a.dxf"}) {
    EXPECT_THAT(reading(write(name, link)), failsWith(name.toStdString()));
  }
  EXPECT_THAT(reading("/vsisubfile/0," + exported("b.dxf")), failsWith("no such file"));
}

}  // namespace
}  // namespace limn
