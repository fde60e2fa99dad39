package dev.saltbatch.security;

import java.util.Map;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.AuthenticationException;
import org.springframework.security.oauth2.jwt.BadJwtException;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.authentication.HttpBasicServerAuthenticationEntryPoint;
import org.springframework.security.web.server.context.NoOpServerSecurityContextRepository;
import org.springframework.security.web.server.firewall.ServerWebExchangeFirewall;
import org.springframework.security.web.server.firewall.StrictServerWebExchangeFirewall;
import org.springframework.security.web.server.util.matcher.ServerWebExchangeMatchers;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

@Configuration(proxyBeanMethods = false)
class SecurityConfiguration {
    /** A minion's name, which is a part of some paths, may hold these. */
    @Bean
    ServerWebExchangeFirewall firewall() {
        var firewall = new StrictServerWebExchangeFirewall();
        firewall.setAllowUrlEncodedPercent(true);
        firewall.setAllowSemicolon(true);
        return firewall;
    }

    /** Whoever asks this has no token yet, or one that has ended. */
    @Bean
    @Order(0)
    SecurityWebFilterChain loginOffer(ServerHttpSecurity http) {
        return http.securityMatcher(ServerWebExchangeMatchers.pathMatchers(HttpMethod.GET, "/api/v1/login"))
                .csrf(ServerHttpSecurity.CsrfSpec::disable)
                .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                .securityContextRepository(NoOpServerSecurityContextRepository.getInstance())
                .build();
    }

    /** A browser cannot send a bearer token for a page, so the API's own pages also take the token as a password. */
    @Bean
    @Order(1)
    SecurityWebFilterChain apiInBrowser(ServerHttpSecurity http, BearerTokens bearers) {
        return stateless(http, bearers)
                .securityMatcher(ServerWebExchangeMatchers.pathMatchers(
                        HttpMethod.GET, "/swagger-ui.html", "/swagger-ui/**", "/v3/api-docs/**"))
                .authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
                .httpBasic(basic -> basic.authenticationManager(bearers))
                .exceptionHandling(
                        errors -> errors.authenticationEntryPoint(new HttpBasicServerAuthenticationEntryPoint()))
                .build();
    }

    @Bean
    @Order(2)
    SecurityWebFilterChain api(ServerHttpSecurity http, BearerTokens bearers) {
        return stateless(http, bearers)
                .securityMatcher(ServerWebExchangeMatchers.pathMatchers("/api/**", "/actuator/**"))
                .authorizeExchange(exchanges -> exchanges
                        .pathMatchers("/actuator/health/**")
                        .permitAll()
                        .pathMatchers(HttpMethod.GET)
                        .authenticated()
                        .pathMatchers(
                                HttpMethod.POST,
                                "/api/v1/templates/*/{action:launch|preview}",
                                "/api/v1/{list:batches|rollouts}/*/{action:pause|cancel}")
                        .hasAnyRole(Role.OPERATOR.name(), Role.LAUNCHER.name())
                        .anyExchange()
                        .hasRole(Role.OPERATOR.name()))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(SecurityConfiguration::refuse)
                        .accessDeniedHandler((exchange, denied) ->
                                problem(exchange, HttpStatus.FORBIDDEN, "This needs a token with the role operator.")))
                .build();
    }

    /** No cookie is set or read, so there is nothing for another site to forge. */
    private static ServerHttpSecurity stateless(ServerHttpSecurity http, BearerTokens bearers) {
        return http.csrf(ServerHttpSecurity.CsrfSpec::disable)
                .logout(ServerHttpSecurity.LogoutSpec::disable)
                .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                .securityContextRepository(NoOpServerSecurityContextRepository.getInstance())
                .oauth2ResourceServer(server -> server.authenticationEntryPoint(SecurityConfiguration::refuse)
                        .authenticationManagerResolver(exchange -> Mono.just(bearers)));
    }

    private static Mono<Void> refuse(ServerWebExchange exchange, AuthenticationException error) {
        if (error instanceof BearerTokens.NoRole || error instanceof Issuer.Away) {
            HttpStatus status = error instanceof Issuer.Away ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.FORBIDDEN;
            return problem(exchange, status, String.valueOf(error.getMessage()));
        }
        String why = error.getCause() instanceof BadJwtException ? error.getMessage() + " " : "";
        exchange.getResponse().getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        String detail = why + "Send a valid token in the header Authorization: Bearer <token>.";
        return problem(exchange, HttpStatus.UNAUTHORIZED, detail);
    }

    private static Mono<Void> problem(ServerWebExchange exchange, HttpStatus status, String detail) {
        var response = exchange.getResponse();
        response.setStatusCode(status);
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        var problem = Map.of("title", status.getReasonPhrase(), "status", status.value(), "detail", detail);
        byte[] body = JsonMapper.shared().writeValueAsBytes(problem);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
    }
}
