<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kemudi</groupId>
    <artifactId>kemudi</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>kemudi-benchmarks</artifactId>
  <description>What ./bench runs. It is compiled and linted with the tests, but has none.</description>

  <dependencies>
    <dependency>
      <groupId>kemudi</groupId>
      <artifactId>kemudi-app</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>kemudi</groupId>
      <artifactId>kemudi-e2e</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <skipTests>true</skipTests>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
