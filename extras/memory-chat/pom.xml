<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>memory-chat</artifactId>
  <name>Carryover for chat frameworks</name>
  <description>The code that the adapters for chat frameworks share.</description>

  <dependencies>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-tools</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.carryover</groupId>
      <artifactId>memory-starter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
