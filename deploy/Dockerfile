# From the repository's root: docker build -f deploy/Dockerfile -t firn .
FROM node:22-slim AS console
WORKDIR /src
COPY . .
RUN cd console && npm ci && npm run build -- --outDir /opt/console

FROM maven:3-eclipse-temurin-25 AS build
WORKDIR /src
COPY . .
# Any use of a cluster makes the launcher build Firn with Spark.
RUN ./firn node --help && deploy/image/assemble .tools/builds/*-cluster /opt/firn

FROM eclipse-temurin:25-jre
COPY --from=build /opt/firn /opt/firn
COPY --from=console /opt/console /opt/firn/console
ENV PATH=/opt/firn/bin:$PATH FIRN_DATA=/var/lib/firn/data
RUN FIRN_JAVA_OPTS=-XX:AOTCacheOutput=/opt/firn/cache.aot firn rehearse /tmp/rehearsal && rm -rf /tmp/rehearsal \
    && chmod a+r /opt/firn/cache.aot \
    && useradd --uid 10001 --home-dir /var/lib/firn --create-home firn
USER 10001
WORKDIR /var/lib/firn
VOLUME /var/lib/firn
EXPOSE 8484
ENTRYPOINT ["firn"]
CMD ["serve"]
