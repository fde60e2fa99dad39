package dev.saltbatch.security;

import java.net.URI;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpMethod;
import org.springframework.http.HttpStatus;
import org.springframework.security.access.AccessDeniedException;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.server.DefaultServerRedirectStrategy;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.security.web.server.ServerAuthenticationEntryPoint;
import org.springframework.security.web.server.authentication.RedirectServerAuthenticationEntryPoint;
import org.springframework.security.web.server.authentication.RedirectServerAuthenticationSuccessHandler;
import org.springframework.security.web.server.authentication.ServerAuthenticationSuccessHandler;
import org.springframework.security.web.server.authentication.logout.RedirectServerLogoutSuccessHandler;
import org.springframework.security.web.server.csrf.CookieServerCsrfTokenRepository;
import org.springframework.security.web.server.savedrequest.CookieServerRequestCache;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Everything that is not the API: pages behind a sign-in, with CSRF tokens and no script or style but our own. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity {
    static final String SIGN_IN = "/sign-in";
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    @Bean
    @Order(3)
    SecurityWebFilterChain dashboard(
            ServerHttpSecurity http,
            Tokens tokens,
            OidcSettings oidc,
            SingleSignOn singleSignOn,
            SessionCookie session) {
        var wantedPage = new CookieServerRequestCache();
        var toWantedPage = new RedirectServerAuthenticationSuccessHandler();
        toWantedPage.setRequestCache(wantedPage);
        toWantedPage.setRedirectStrategy((exchange, wanted) ->
                new DefaultServerRedirectStrategy().sendRedirect(exchange, Downloads.afterSignIn(wanted)));
        ServerAuthenticationSuccessHandler signedIn = (filtered, who) -> wantedPage
                .removeMatchingRequest(filtered.getExchange())
                .then(toWantedPage.onAuthenticationSuccess(filtered, who));
        var signedOut = new RedirectServerLogoutSuccessHandler();
        signedOut.setLogoutSuccessUrl(URI.create(SIGN_IN));
        if (oidc.offersSignIn()) {
            http.oauth2Login(login -> singleSignOn.configure(login.authenticationSuccessHandler(signedIn)));
        }
        return http.securityContextRepository(session)
                .authorizeExchange(exchanges -> exchanges
                        // An editor fetches a schema without a token.
                        .pathMatchers(SIGN_IN, "/assets/**", "/schemas/*.json", "/favicon.ico")
                        .permitAll()
                        .pathMatchers(
                                "/templates/*/launch",
                                "/{kinds:batches|rollouts}/*/{action:pause|cancel|kill}",
                                "/{kinds:batches|rollouts}/*/confirm/{action:pause|cancel|kill}")
                        .hasAnyRole(Role.OPERATOR.name(), Role.LAUNCHER.name())
                        .pathMatchers(
                                "/new",
                                "/freeze",
                                "/*/{page:edit|form|delete}",
                                "/{kinds:batches|rollouts}/*/confirm/*")
                        .hasRole(Role.OPERATOR.name())
                        .pathMatchers(HttpMethod.GET)
                        .authenticated()
                        .anyExchange()
                        .hasRole(Role.OPERATOR.name()))
                // The cache's filter would forget the wanted page on the way to the sign-in.
                .requestCache(ServerHttpSecurity.RequestCacheSpec::disable)
                .formLogin(form -> form.loginPage(SIGN_IN)
                        .authenticationManager(tokens::signIn)
                        .authenticationSuccessHandler(signedIn))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessHandler(signedOut))
                .exceptionHandling(errors -> errors.authenticationEntryPoint(askToSignIn(wantedPage))
                        .accessDeniedHandler(DashboardSecurity::forbid))
                .csrf(csrf -> csrf.csrfTokenRepository(new CookieServerCsrfTokenRepository())
                        .accessDeniedHandler(DashboardSecurity::forbid))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(POLICY)))
                .build();
    }

    /** Leaves it to the error page. */
    private static Mono<Void> forbid(ServerWebExchange exchange, AccessDeniedException denied) {
        return Mono.error(new ResponseStatusException(HttpStatus.FORBIDDEN));
    }

    /** A page's script gets a 401, so that the page can keep its place. */
    private static ServerAuthenticationEntryPoint askToSignIn(CookieServerRequestCache wantedPage) {
        var redirect = new RedirectServerAuthenticationEntryPoint(SIGN_IN);
        redirect.setRequestCache(wantedPage);
        return (exchange, error) -> {
            if (!exchange.getRequest().getHeaders().containsHeader("X-Requested-With")) {
                return redirect.commence(exchange, error);
            }
            exchange.getResponse().setStatusCode(HttpStatus.UNAUTHORIZED);

            return exchange.getResponse().setComplete();
        };
    }
}
