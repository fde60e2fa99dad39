# The first needs a JDK and bash, and the second a JRE and useradd.
ARG BUILD_IMAGE=eclipse-temurin:21-jdk
ARG BASE_IMAGE=eclipse-temurin:21-jre

# To pack a jar that is built already, give --build-context jar=target.
FROM $BUILD_IMAGE AS source
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --no-transfer-progress package -Dmaven.test.skip=true

FROM scratch AS jar
COPY --from=source /source/target/saltbatch.jar /

FROM $BUILD_IMAGE AS build
WORKDIR /source
COPY bin/saltbatch bin/
COPY src/packaging/unpack src/packaging/
COPY --from=jar /saltbatch.jar .
RUN chmod -R a+rX . && install --directory --owner nobody /app
# Unpacking starts the service once, and PostgreSQL does not run as root.
USER nobody
RUN src/packaging/unpack saltbatch.jar /app

FROM $BASE_IMAGE
# The libraries change least, so they are a layer of their own.
COPY --from=build --chown=0:0 /app/lib /app/lib
COPY --from=build --chown=0:0 /app/saltbatch.jar /app/classes.txt /app/bin/saltbatch /app/
RUN useradd --uid 10001 --user-group --no-create-home saltbatch \
 && install --directory --owner saltbatch --group saltbatch /data \
 && /app/saltbatch share-classes
ENV PATH=/app:$PATH SERVER_ADDRESS=0.0.0.0 JAVA_OPTS=-XX:MaxRAMPercentage=60
USER 10001:10001
# With no external database, the embedded one is kept below it.
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["saltbatch"]
