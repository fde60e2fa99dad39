package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.schedule.Firing;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;

/** Request bodies are read as plain maps, so their schemas are written out in {@code openapi-base.yaml}. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("springdoc.api-docs.enabled")
@SuppressWarnings("rawtypes") // as Swagger has them
class OpenApiConfiguration {
    @Bean
    OpenAPI openApi() throws IOException {
        try (InputStream base = new ClassPathResource("openapi-base.yaml").getInputStream()) {
            return Yaml31.mapper().readValue(base, OpenAPI.class);
        }
    }

    /** Gives each operation the request body of its name, if there is one, and the problem as its error. */
    @Bean
    OpenApiCustomizer bodiesAndProblems() {
        return api -> api.getPaths().values().stream()
                .flatMap(path -> path.readOperations().stream())
                .forEach(operation -> {
                    if (api.getComponents().getRequestBodies().containsKey(operation.getOperationId())) {
                        operation.setRequestBody(new RequestBody().$ref(operation.getOperationId()));
                    }
                    operation.getResponses().values().stream()
                            .filter(response -> response.getContent() != null
                                    && response.getContent().containsKey("*/*"))
                            .forEach(response -> response.getContent()
                                    .addMediaType(
                                            "application/json",
                                            response.getContent().remove("*/*")));
                    if (List.of("pause", "resume", "approve", "refuse", "cancel", "change", "changeByPost")
                            .contains(operation.getOperationId())) {
                        operation
                                .getResponses()
                                .addApiResponse(
                                        "202",
                                        new ApiResponse()
                                                .description("The command is stored, and not applied yet.")
                                                .content(operation
                                                        .getResponses()
                                                        .get("200")
                                                        .getContent()));
                    }
                    operation.getResponses().addApiResponse("default", new ApiResponse().$ref("problem"));
                });
    }

    @Bean
    ModelResolver snakeCase() {
        return new ModelResolver(Json31.mapper().copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE))
                .openapi31(true);
    }

    /** Swagger does not read JSpecify's annotations, and generators need to know which fields may be null. */
    @Bean
    OpenApiCustomizer nullsAndPresence() {
        return api -> {
            Map<String, Schema> schemas = api.getComponents().getSchemas();
            new ClassFileImporter()
                            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                            .importPackages("dev.saltbatch.api")
                            .stream()
                            .map(JavaClass::reflect)
                            .filter(Class::isRecord)
                            .filter(type -> type.isAnnotationPresent(io.swagger.v3.oas.annotations.media.Schema.class))
                            .forEach(type -> describe(
                                    schemas.get(type.getAnnotation(io.swagger.v3.oas.annotations.media.Schema.class)
                                            .name()),
                                    type));
            describe(schemas.get("Line"), BatchEvent.Line.class);
            describe(schemas.get("Firing"), Firing.class);

            schemas.forEach((name, schema) -> {
                if (name.startsWith("Page")) {
                    describe(schema, Page.class);
                }
            });
            ((Schema<?>) schemas.get("Batch").getProperties().get("tgt"))
                    .types(null)
                    .type(null)
                    .oneOf(List.of(
                            new JsonSchema().types(Set.of("string")),
                            new JsonSchema().types(Set.of("array")).items(new JsonSchema().types(Set.of("string")))));
        };
    }

    private static void describe(Schema<?> schema, Class<?> type) {
        for (RecordComponent part : type.getRecordComponents()) {
            String name = part.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
            if (part.getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
                describe(schema, part.getType());
            } else if (part.getName().equals("returned")) {
                schema.addProperty(
                        "return",
                        new JsonSchema().description("Any JSON value. It is left out if none came, and for viewers."));
            } else {
                schema.addRequiredItem(name);
                Schema<?> field = schema.getProperties().get(name);
                if (part.getAnnotatedType().isAnnotationPresent(Nullable.class) && field.get$ref() != null) {
                    schema.addProperty(
                            name, new JsonSchema().oneOf(List.of(field, new JsonSchema().types(Set.of("null")))));
                } else if (part.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
                    field.setTypes(new LinkedHashSet<>(
                            List.of(field.getTypes().iterator().next(), "null")));
                }
            }
        }
    }
}
