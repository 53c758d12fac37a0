<?xml version="1.0" encoding="UTF-8"?>
<!-- The command, and the libraries that provide no service, as one jar: a cold hook opens each jar in lib. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>command</id>
  <formats>
    <format>jar</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <dependencySets>
    <dependencySet>
      <includes>
        <include>dev.carryover:*</include>
      </includes>
      <excludes>
        <exclude>*:memory-core</exclude>
        <exclude>*:memory-jdbc</exclude>
        <exclude>*:memory-model</exclude>
        <exclude>*:memory-rank</exclude>
        <exclude>*:memory-sqlite</exclude>
      </excludes>
      <unpack>true</unpack>
      <unpackOptions>
        <excludes>
          <exclude>module-info.class</exclude>
        </excludes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
