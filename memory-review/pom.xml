<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>memory-review</artifactId>
  <name>Carryover review</name>
  <description>Finds the memories that need a decision, and promotes rules to instruction files.</description>

  <dependencies>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-io</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-sqlite</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-rank</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
