package dev.saltbatch.api;

import dev.saltbatch.request.RequestBodies;
import java.net.URI;
import org.springframework.boot.reactor.netty.NettyServerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.config.ResourceHandlerRegistry;
import org.springframework.web.reactive.config.WebFluxConfigurer;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** Sets the web server up. It serves the OpenAPI document, Swagger UI and the JSON Schemas of files. The document is a file, which a test holds to the controllers. */
@Configuration(proxyBeanMethods = false)
class ApiPages implements WebFluxConfigurer {

    @Bean
    RouterFunction<ServerResponse> apiDocument() {
        return RouterFunctions.route()
                .GET(
                        "/v3/api-docs",
                        request -> ServerResponse.ok()
                                .contentType(MediaType.APPLICATION_JSON)
                                .bodyValue(new ClassPathResource("openapi.json")))
                .GET(
                        "/swagger-ui.html",
                        request -> ServerResponse.temporaryRedirect(URI.create("/swagger-ui/index.html"))
                                .build())
                .build();
    }

    @Bean
    NettyServerCustomizer closingStalledClients() {
        return RequestBodies::closingStalledClients;
    }

    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler("/schemas/*.json").addResourceLocations("classpath:/schemas/");
        registry.addResourceHandler("/assets/codemirror/**")
                .addResourceLocations("classpath:/META-INF/resources/webjars/codemirror/5.65.21/");
        registry.addResourceHandler("/swagger-ui/**")
                .addResourceLocations(
                        "classpath:/swagger-ui/", "classpath:/META-INF/resources/webjars/swagger-ui/5.34.0/");
    }
}
