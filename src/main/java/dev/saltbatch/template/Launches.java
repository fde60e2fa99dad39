package dev.saltbatch.template;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.PhasedRequest;
import dev.saltbatch.request.Request;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Restricts;
import dev.saltbatch.request.Submission;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.hibernate.validator.constraints.Range;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Makes requests from templates. A launch gives values, and can narrow the target or start later; it changes nothing else. */
@Service
public class Launches {
    public record Body(
            Map<String, ?> parameters,

            @Schema(oneOf = {String.class, String[].class}) @Restricts
            Value limitTo,

            @Restricts @Nullable Instant notBefore,
            @Nullable String comment,

            @Schema(description = "Only if this is still the template's version.")
            @Range(min = 1, max = Integer.MAX_VALUE)
            @Nullable
            Integer version) {
        @Override
        public String toString() {
            return "a launch";
        }
    }

    private final Templates templates;

    Launches(Templates templates) {
        this.templates = templates;
    }

    /** What a launch would submit. */
    public Mono<Submission> draft(String name, Body body, Account by, @Nullable String idempotencyKey) {
        return templates.run(() -> draft(
                templates.requireLaunchable(name, by),
                new Catalog(),
                body,
                Set.of(),
                by.name(),
                idempotencyKey,
                null,
                null));
    }

    /** The same for a schedule, whose runs have a date in their names. Throws {@link BadRequest}. */
    public static Submission draft(
            Stored template,
            Catalog catalog,
            Map<String, ?> parameters,
            Set<String> secrets,
            String schedule,
            String date) {
        var body = new Body(parameters, new Value("limit_to", null), null, null, null);
        return draft(template, catalog, body, secrets, "schedule " + schedule, null, schedule, date);
    }

    private static Submission draft(
            Stored template,
            Catalog catalog,
            Body body,
            Set<String> secrets,
            String by,
            @Nullable String key,
            @Nullable String schedule,
            @Nullable String date) {
        if (body.version() != null && body.version() != template.version()) {
            throw RequestRefused.wrongState("Template " + template.name() + " has changed, and is now at version "
                    + template.version() + ". Look at it again.");
        }
        Template.Filled filled = Template.of(template.definition(), catalog).fill(body.parameters(), secrets);
        Request request = Request.read(filled.request());
        if (body.limitTo().isGiven()) {
            var limit = new TreeSet<>(body.limitTo().names());
            Value own = request.sent().get("limit_to");
            Set<MinionId> allowed = own.isGiven() ? new HashSet<>(own.names()) : limit;
            limit.stream().filter(name -> !allowed.contains(name)).findFirst().ifPresent(name -> {
                throw body.limitTo().bad(BadRequest.show(name.value()) + " is not in the template's own limit_to.");
            });
            request =
                    request.with("limit_to", limit.stream().map(MinionId::value).toList());
        }
        if (body.notBefore() != null) {
            if (body.notBefore()
                    .isBefore(
                            requireNonNullElse(request.sent().get("not_before").instant(), Instant.MIN))) {
                throw new BadRequest("not_before", "it is earlier than the template's own.");
            }
            if (request instanceof PhasedRequest phased
                    && phased.phases().get(0).own().has("not_before")) {
                throw new BadRequest(
                        "not_before",
                        "it does not go with the not_before of the template's first phase. Leave it out.");
            }
            request = request.with("not_before", body.notBefore().toString());
        }
        String series = null;
        if (schedule != null && date != null) {
            series = requireNonNullElse(request.sent().get("name").text(), "");
            request = request.with("name", dated(series.isEmpty() ? schedule : series, date));
        }
        var launch = new Launch(template.name(), template.version(), schedule, filled.secrets(), series);
        return new Submission(request, by, key, Origin.API, null, null, body.comment(), launch, null, null);
    }

    /** A long name gives way to the date. */
    private static String dated(String name, String date) {
        int room = Value.LONGEST_TEXT - date.length() - 1;
        return (name.length() <= room ? name : Text.clip(name.substring(0, room - 1), room) + "…") + " " + date;
    }
}
