<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>memory-examples</artifactId>
  <name>Carryover examples</name>
  <description>Programs and plugins that the build runs and the docs quote.</description>

  <dependencies>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-starter</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <!-- The command's test harness is not built when tests are skipped. -->
      <id>installed-command</id>
      <activation>
        <property>
          <name>!maven.test.skip</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.carryover</groupId>
          <artifactId>memory-cli</artifactId>
          <scope>test</scope>
        </dependency>
        <dependency>
          <groupId>dev.carryover</groupId>
          <artifactId>memory-cli</artifactId>
          <type>test-jar</type>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
