package dev.saltbatch.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.saltbatch.events.BatchEvent;
import dev.saltbatch.rollout.RolloutLine;
import dev.saltbatch.rollout.RolloutView;
import dev.saltbatch.schedule.Firing;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.PathItem;
import io.swagger.v3.oas.models.SpecVersion;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.info.License;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.JsonSchema;
import io.swagger.v3.oas.models.media.MediaType;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.responses.ApiResponses;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import java.lang.reflect.RecordComponent;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springdoc.core.utils.SpringDocUtils;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.ResolvableType;
import org.springframework.http.ResponseEntity;

/** Makes the OpenAPI document from the controllers, and from the records that they read and write. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("springdoc.api-docs.enabled")
@SuppressWarnings("rawtypes") // as Swagger has them
class OpenApiConfiguration {
    private static final String JSON = "application/json";

    /** The record that each operation reads. */
    private final Map<String, Class<?>> bodies = new TreeMap<>();

    OpenApiConfiguration() {
        SpringDocUtils.getConfig().addRequestWrapperToIgnore(JsonBody.class);
    }

    @Bean
    OpenAPI openApi() {
        Schema<?> problem = typed("object")
                .addProperty("title", typed("string"))
                .addProperty("status", typed("integer"))
                .addProperty("detail", typed("string"))
                .addProperty("field", typed("string"));
        return new OpenAPI(SpecVersion.V31)
                .openapi("3.1.0")
                .info(new Info()
                        .title("Saltbatch")
                        .version("v1")
                        .description("Runs a Salt job across a fleet through a sliding window. Durations are seconds.")
                        .license(new License().name("Apache-2.0").identifier("Apache-2.0")))
                .addSecurityItem(new SecurityRequirement().addList("token"))
                .components(new Components()
                        .addSecuritySchemes(
                                "token",
                                new SecurityScheme()
                                        .type(SecurityScheme.Type.HTTP)
                                        .scheme("bearer"))
                        .addSchemas("Problem", problem)
                        .addResponses(
                                "problem",
                                new ApiResponse()
                                        .description(
                                                "An RFC 9457 problem. Its detail names the field, the value and the remedy.")
                                        .content(new Content()
                                                .addMediaType(
                                                        "application/problem+json",
                                                        new MediaType().schema(new JsonSchema().$ref("Problem"))))));
    }

    private static Schema typed(String type) {
        return new JsonSchema().types(Set.of(type));
    }

    /** A route that chooses its status and declares none is a command, which may be only stored so far. */
    @Bean
    OperationCustomizer answers() {
        return (operation, route) -> {
            Stream.of(route.getMethodParameters())
                    .filter(parameter -> parameter.getParameterType() == JsonBody.class)
                    .forEach(body ->
                            bodies.put(operation.getOperationId(), body.nested().getNestedParameterType()));
            ApiResponses answers = operation.getResponses();
            answers.values().stream()
                    .map(ApiResponse::getContent)
                    .filter(content -> content != null && content.containsKey("*/*"))
                    .forEach(content -> content.addMediaType(JSON, content.remove("*/*")));
            ResolvableType answer =
                    ResolvableType.forMethodReturnType(route.getMethod()).getGeneric();
            if (answers.containsKey("200")
                    && !answers.containsKey("202")
                    && answer.toClass() == ResponseEntity.class
                    && Set.of(BatchJson.class, RolloutJson.class)
                            .contains(answer.getGeneric().toClass())) {
                answers.addApiResponse(
                        "202",
                        new ApiResponse()
                                .description("The command is stored, and not applied yet.")
                                .content(answers.get("200").getContent()));
            }
            answers.addApiResponse("default", new ApiResponse().$ref("problem"));
            return operation;
        };
    }

    /** Generators name a body's class after its operation, so operations that read the same unnamed record share the first one's. */
    @Bean
    OpenApiCustomizer bodySchemas() {
        return api -> {
            var schemas = new BodySchemas();
            var firstReaders = new HashMap<Class<?>, String>();
            bodies.forEach((operation, record) -> firstReaders.putIfAbsent(record, operation));
            api.getPaths()
                    .values()
                    .forEach(path -> path.readOperationsMap().forEach((method, operation) -> {
                        String id = operation.getOperationId();
                        Class<?> record = bodies.get(id);
                        if (record != null) {
                            boolean isDefinition = method == PathItem.HttpMethod.PUT
                                    && BodySchemas.nameOf(record).isEmpty();
                            api.getComponents()
                                    .addRequestBodies(
                                            id,
                                            id.equals(firstReaders.get(record))
                                                            || !BodySchemas.nameOf(record)
                                                                    .isEmpty()
                                                    ? Json31.mapper()
                                                            .convertValue(
                                                                    schemas.body(record, isDefinition),
                                                                    RequestBody.class)
                                                    : new RequestBody().$ref(firstReaders.get(record)));
                            operation.setRequestBody(new RequestBody().$ref(id));
                        }
                    }));
            schemas.named.forEach((name, schema) ->
                    api.getComponents().addSchemas(name, Json31.mapper().convertValue(schema, Schema.class)));
        };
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
            describe(schemas.get("RolloutLine"), RolloutLine.class);
            describe(schemas.get("Approval"), RolloutView.Approval.class);

            schemas.forEach((name, schema) -> {
                if (name.startsWith("Page")) {
                    describe(schema, Page.class);
                }
            });
            for (String name : List.of("Batch", "Rollout")) {
                ((Schema<?>) schemas.get(name).getProperties().get("tgt"))
                        .types(null)
                        .type(null)
                        .oneOf(List.of(
                                new JsonSchema().types(Set.of("string")),
                                new JsonSchema()
                                        .types(Set.of("array"))
                                        .items(new JsonSchema().types(Set.of("string")))));
            }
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
