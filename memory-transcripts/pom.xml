<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.carryover</groupId>
    <artifactId>carryover-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>memory-transcripts</artifactId>
  <name>Carryover transcripts</name>
  <description>Reads the transcripts of Claude Code, Codex, Gemini CLI and OpenCode.</description>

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
      <!-- OpenCode stores its sessions in SQLite. -->
      <groupId>org.xerial</groupId>
      <artifactId>sqlite-jdbc</artifactId>
      <scope>runtime</scope>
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
