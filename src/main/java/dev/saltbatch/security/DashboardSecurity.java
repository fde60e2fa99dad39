package dev.saltbatch.security;

import java.net.URI;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.ServerAuthenticationEntryPoint;
import org.springframework.security.web.server.authentication.RedirectServerAuthenticationEntryPoint;
import org.springframework.security.web.server.authentication.logout.RedirectServerLogoutSuccessHandler;
import org.springframework.security.web.server.csrf.CookieServerCsrfTokenRepository;
import org.springframework.security.web.server.savedrequest.CookieServerRequestCache;

/** Everything that is not the API: pages behind a sign-in, with CSRF tokens and no script or style but our own. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {
    static final String SIGN_IN = "/sign-in";
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    @Bean
    @Order(3)
    SecurityWebFilterChain dashboard(ServerHttpSecurity http, Tokens tokens, OidcSettings oidc, Issuer issuer) {
        var wantedPage = new CookieServerRequestCache();
        var signedOut = new RedirectServerLogoutSuccessHandler();
        signedOut.setLogoutSuccessUrl(URI.create(SIGN_IN));
        if (oidc.offersSignIn()) {
            http.oauth2Login(new SingleSignOn(oidc, issuer)::configure);
        }
        return http.securityContextRepository(new SessionCookie(tokens, oidc))
                .authorizeExchange(exchanges -> exchanges
                        .pathMatchers(SIGN_IN, "/assets/**", "/webjars/htmx.org/**")
                        .permitAll()
                        .pathMatchers("/new", "/batches/*/confirm/*")
                        .hasRole(Role.OPERATOR.name())
                        .pathMatchers(HttpMethod.GET)
                        .authenticated()
                        .anyExchange()
                        .hasRole(Role.OPERATOR.name()))
                .requestCache(cache -> cache.requestCache(wantedPage))
                .formLogin(form -> form.loginPage(SIGN_IN).authenticationManager(tokens::signIn))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessHandler(signedOut))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(askToSignIn(wantedPage)))
                .csrf(csrf -> csrf.csrfTokenRepository(new CookieServerCsrfTokenRepository()))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(POLICY)))
                .build();
    }

    /** A page that refreshes a part of itself is told to load anew, and so comes to the sign-in. */
    private static ServerAuthenticationEntryPoint askToSignIn(CookieServerRequestCache wantedPage) {
        var redirect = new RedirectServerAuthenticationEntryPoint(SIGN_IN);
        redirect.setRequestCache(wantedPage);
        return (exchange, error) -> {
            if (!exchange.getRequest().getHeaders().containsHeader("HX-Request")) {
                return redirect.commence(exchange, error);
            }
            exchange.getResponse().setStatusCode(HttpStatus.UNAUTHORIZED);
            exchange.getResponse().getHeaders().set("HX-Refresh", "true");
            return exchange.getResponse().setComplete();
        };
    }
}
