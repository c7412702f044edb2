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
