#!/usr/bin/env bash
# Neo4j Community's jars, from Maven Central. Needs Maven and Java 17.
set -euo pipefail
version=5.26.30
folder=.cache/neo4j
[ -e "$folder/lib/neo4j-$version.jar" ] && exit 0
mkdir -p "$folder"
cat > "$folder/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>loregate</groupId><artifactId>neo4j-for-tests</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>$version</version></dependency>
  </dependencies>
</project>
POM
rm -rf "$folder/lib" "$folder/lib.part"
mvn --batch-mode --quiet --file "$folder/pom.xml" dependency:copy-dependencies -DoutputDirectory=lib.part
mv "$folder/lib.part" "$folder/lib"
