<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>firn</groupId>
    <artifactId>firn</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>firn-services</artifactId>
  <description>Sessions, statement handlers and the warehouse manager</description>

  <properties>
    <!-- These tests run for minutes, and hash hundreds of passwords: their hottest code is worth optimizing. -->
    <test.jvm>-XX:Tier4InvocationThreshold=50000 -XX:Tier4MinInvocationThreshold=6000 -XX:Tier4CompileThreshold=150000</test.jvm>
  </properties>

  <dependencies>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-warehouse</artifactId>
    </dependency>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-catalog</artifactId>
    </dependency>
    <dependency>
      <groupId>org.bouncycastle</groupId>
      <artifactId>bcprov-jdk18on</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
    </dependency>
    <dependency>
      <groupId>firn</groupId>
      <artifactId>firn-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
