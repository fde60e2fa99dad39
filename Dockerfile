FROM eclipse-temurin:21-jdk AS build
WORKDIR /source
COPY . .
RUN ./mvnw --batch-mode --no-transfer-progress package -Dmaven.test.skip=true \
 && java -Djarmode=tools -jar target/saltbatch.jar extract --layers --destination target/layers

FROM eclipse-temurin:21-jre
RUN useradd --uid 10001 --user-group --no-create-home saltbatch \
 && install --directory --owner saltbatch --group saltbatch /data
# The libraries change least, so they are a layer of their own.
COPY --from=build /source/target/layers/dependencies/ /app/
COPY --from=build /source/target/layers/application/ /source/bin/saltbatch /app/
ENV PATH=/app:$PATH SERVER_ADDRESS=0.0.0.0 JAVA_OPTS=-XX:MaxRAMPercentage=60
USER 10001:10001
# With no external database, the embedded one is kept below it.
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["saltbatch"]
