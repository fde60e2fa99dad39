package dev.saltbatch.api;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.swagger.v3.core.jackson.ModelResolver;
import io.swagger.v3.core.util.Json31;
import io.swagger.v3.core.util.Yaml31;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.parameters.RequestBody;
import io.swagger.v3.oas.models.responses.ApiResponse;
import java.io.IOException;
import java.io.InputStream;
import org.springdoc.core.customizers.OpenApiCustomizer;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;

/** Request bodies are read as plain maps, so their schemas are written out in {@code openapi-base.yaml}. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnBooleanProperty("springdoc.api-docs.enabled")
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
                    operation.getResponses().addApiResponse("default", new ApiResponse().$ref("problem"));
                });
    }

    @Bean
    ModelResolver snakeCase() {
        return new ModelResolver(Json31.mapper().copy().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE))
                .openapi31(true);
    }
}
