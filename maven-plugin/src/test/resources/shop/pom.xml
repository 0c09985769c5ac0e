<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.shop</groupId>
  <artifactId>shop</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>

  <modules>
    <module>core</module>
    <module>app</module>
    <module>billing</module>
  </modules>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <testlab.version>0.1.0</testlab.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.testlab</groupId>
      <artifactId>testlab-api</artifactId>
      <version>${testlab.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.testlab</groupId>
      <artifactId>testlab-junit</artifactId>
      <version>${testlab.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.5</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>dev.testlab</groupId>
        <artifactId>testlab-maven-plugin</artifactId>
        <version>${testlab.version}</version>
        <!-- settings -->
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>
</project>
