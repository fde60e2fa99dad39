package dev.saltbatch.api;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Spelling;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;

/** Refuses a query parameter that the route does not have: a mistyped filter would otherwise answer with everything. */
@ControllerAdvice(basePackageClasses = KnownParameters.class)
class KnownParameters {
    /** The route also takes every parameter whose name begins so. */
    @Retention(RetentionPolicy.RUNTIME)
    @interface Prefixed {
        String value();
    }

    @ModelAttribute
    void check(ServerWebExchange exchange) {
        if (!(exchange.getAttribute(HandlerMapping.BEST_MATCHING_HANDLER_ATTRIBUTE) instanceof HandlerMethod route)) {
            return;
        }
        List<String> known = Stream.of(route.getMethod().getParameters())
                .filter(parameter -> parameter.isAnnotationPresent(RequestParam.class))
                .map(parameter -> {
                    String name = parameter.getAnnotation(RequestParam.class).name();
                    return name.isEmpty() ? parameter.getName() : name;
                })
                .toList();
        Prefixed prefix = route.getMethodAnnotation(Prefixed.class);
        for (String name : exchange.getRequest().getQueryParams().keySet()) {
            if (!known.contains(name) && (prefix == null || !name.startsWith(prefix.value()))) {
                String hint = known.isEmpty() ? "This route takes none." : Spelling.hint(name, known);
                throw new BadRequest(Text.clip(name, 60), "no such parameter. " + hint);
            }
        }
    }
}
