<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>memory-core</artifactId>
  <name>Carryover core</name>
  <description>The API, the four SPIs, the engine, and the default extractor and redactor.</description>

  <dependencies>
    <dependency>
      <groupId>org.apache.opennlp</groupId>
      <artifactId>opennlp-tools</artifactId>
      <!-- Only its stemmers are used, which do not log. -->
      <exclusions>
        <exclusion>
          <groupId>org.slf4j</groupId>
          <artifactId>slf4j-api</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- Snowball's stop word lists take 26 kB. A dependency on Lucene would add 6 MB. -->
          <execution>
            <id>unpack-stop-words</id>
            <phase>generate-resources</phase>
            <goals>
              <goal>unpack</goal>
            </goals>
            <configuration>
              <artifactItems>
                <artifactItem>
                  <groupId>org.apache.lucene</groupId>
                  <artifactId>lucene-analysis-common</artifactId>
                  <version>10.6.1</version>
                  <overWrite>true</overWrite>
                  <includes>**/spanish_stop.txt,**/portuguese_stop.txt,**/french_stop.txt,**/german_stop.txt,**/russian_stop.txt</includes>
                  <outputDirectory>${project.build.outputDirectory}/dev/carryover/text</outputDirectory>
                  <fileMappers>
                    <org.codehaus.plexus.components.io.filemappers.FlattenFileMapper/>
                  </fileMappers>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
