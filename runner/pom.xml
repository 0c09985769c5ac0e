<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.testlab</groupId>
    <artifactId>testlab-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>testlab-runner</artifactId>
  <description>The Java entry point.</description>

  <dependencies>
    <dependency>
      <groupId>dev.testlab</groupId>
      <artifactId>testlab-explorer-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.testlab</groupId>
      <artifactId>testlab-dpor</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.testlab</groupId>
      <artifactId>testlab-reports</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm</artifactId>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <filtering>true</filtering>
      </resource>
    </resources>
  </build>
</project>
