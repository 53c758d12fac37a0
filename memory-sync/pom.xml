<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>memory-sync</artifactId>
  <name>Carryover sync</name>
  <description>Exchanges one user's memories between machines through a replicated directory.</description>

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
      <groupId>dev.carryover</groupId>
      <artifactId>memory-sqlite</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-rank</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>
</project>
