<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>kemudi</groupId>
    <artifactId>kemudi</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>kemudi-e2e</artifactId>
  <description>Tests that drive the launcher on throwaway hosts.</description>

  <properties>
    <!-- ./check sets these: to compile the tests but not run them, and to fail if none matches. -->
    <e2e.skip>false</e2e.skip>
    <e2e.required>false</e2e.required>
    <test.timeout>10m</test.timeout>
  </properties>

  <dependencies>
    <dependency>
      <groupId>kemudi</groupId>
      <artifactId>kemudi-model</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>kemudi</groupId>
      <artifactId>kemudi-model</artifactId>
      <scope>test</scope>
      <type>test-jar</type>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client</artifactId>
      <version>7.5.2</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>io.fabric8</groupId>
          <artifactId>kubernetes-httpclient-vertx</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-jdk</artifactId>
      <version>7.5.2</version>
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
          <skipTests>${e2e.skip}</skipTests>
          <failIfNoSpecifiedTests>${e2e.required}</failIfNoSpecifiedTests>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>share-the-harness</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
