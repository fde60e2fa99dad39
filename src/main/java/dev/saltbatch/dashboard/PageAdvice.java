package dev.saltbatch.dashboard;

import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.calendar.Freezes;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.setup.Version;
import java.time.InstantSource;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.security.core.Authentication;
import org.springframework.security.web.server.csrf.CsrfToken;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.reactive.result.view.Rendering;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What every page needs, and the page for an error. */
@ControllerAdvice(basePackageClasses = PageAdvice.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
record PageAdvice(Freezes freezes, InstantSource clock) {

    @ModelAttribute
    Mono<Void> common(Model model, ServerWebExchange exchange) {
        model.addAttribute("formats", new Formats(clock.instant(), ReaderZone.of(exchange)))
                .addAttribute("release", Version.NUMBER)
                .addAttribute("operator", false);
        NextPageNote.take(exchange).ifPresent(note -> model.addAttribute("note", note));
        Mono<CsrfToken> csrf = exchange.getRequiredAttribute(CsrfToken.class.getName());
        return csrf.doOnNext(token -> model.addAttribute("csrf", token))
                .then(exchange.<Authentication>getPrincipal())
                .mapNotNull(Authentication::getPrincipal)
                .ofType(Account.class)
                .doOnNext(caller -> model.addAttribute("user", caller.name())
                        .addAttribute("operator", caller.operator())
                        .addAttribute("launcher", caller.isLauncher())
                        .addAttribute("auditor", caller.auditor())
                        .addAttribute("edits", caller.isUnlimited()))
                .flatMap(caller -> freezes.all().onErrorComplete(StoreUnavailable.class))
                .doOnNext(all -> model.addAttribute("freezes", all))
                .then();
    }

    @ExceptionHandler({BadRequest.class, RequestRefused.class, StoreUnavailable.class})
    Mono<Rendering> problem(RuntimeException error, Model emptied, ServerWebExchange exchange) {
        return common(emptied, exchange)
                .thenReturn(Rendering.view("problem")
                        .status(RequestRefused.statusOf(error))
                        .modelAttribute("problem", String.valueOf(error.getMessage()))
                        .build());
    }
}
