<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>firn</groupId>
    <artifactId>firn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>firn-acceptance</artifactId>
  <description>Tests of a running server through Snowflake's drivers</description>

  <properties>
    <!-- Short tests then come last, and the two processes end together. -->
    <surefire.runOrder>reversealphabetical</surefire.runOrder>
  </properties>

  <dependencies>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-cluster</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.snowflake</groupId>
      <artifactId>snowflake-jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-database-snowflake</artifactId>
      <scope>test</scope>
      <!-- It comes from the catalog, with only what the server ships. -->
      <exclusions>
        <exclusion>
          <groupId>org.flywaydb</groupId>
          <artifactId>flyway-core</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.liquibase</groupId>
      <artifactId>liquibase-core</artifactId>
      <scope>test</scope>
      <!-- The server under test shares this class path, and keeps its own newer versions. -->
      <exclusions>
        <exclusion>
          <groupId>commons-io</groupId>
          <artifactId>commons-io</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-lang3</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.apache.commons</groupId>
          <artifactId>commons-text</artifactId>
        </exclusion>
        <exclusion>
          <groupId>org.yaml</groupId>
          <artifactId>snakeyaml</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
