package dev.saltbatch.template;

import static java.util.Objects.requireNonNullElse;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.MinionId;
import dev.saltbatch.batch.model.Origin;
import dev.saltbatch.batch.plan.Plan;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.query.BatchView;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Launch;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.request.TargetReader;
import dev.saltbatch.security.Account;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.Previews;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Makes batches from templates. A launch gives values, and can narrow the target or start later; it changes nothing else. */
@Service
public class Launches {
    private static final List<String> FIELDS = List.of("parameters", "limit_to", "not_before", "comment", "version");

    private final Templates templates;
    private final BatchSubmissions submissions;
    private final Previews previews;

    /** What a launch would submit. */
    public record Draft(
            Map<String, Object> request,
            Launch launch,
            @Nullable String comment) {
        public Submission by(String name, @Nullable String key, Map<String, ?> finalRequest) {
            return new Submission(finalRequest, name, key, Origin.API, null, null, null, comment, null, launch);
        }

        /** A preview only pings, so it needs no secret, and then cannot show one. */
        Map<String, ?> toPreview() {
            return Previews.masked(request, launch.secrets());
        }

        @Override
        public String toString() {
            return "a launch";
        }
    }

    Launches(Templates templates, BatchSubmissions submissions, Previews previews) {
        this.templates = templates;
        this.submissions = submissions;
        this.previews = previews;
    }

    public Mono<BatchView> launch(String name, Map<String, ?> body, Account by, @Nullable String idempotencyKey) {
        return draft(name, body, by)
                .flatMap(draft -> submissions.submitLaunch(draft.by(by.name(), idempotencyKey, draft.request()), by));
    }

    public Mono<Plan> preview(String name, Map<String, ?> body, Account by, Duration most) {
        return draft(name, body, by).flatMap(draft -> previews.preview(draft.toPreview(), draft.launch(), by, most));
    }

    public Mono<Previews.Kept> previewAndKeep(String name, Map<String, ?> body, Account by, Duration most) {
        return draft(name, body, by)
                .flatMap(draft -> previews.previewAndKeep(draft.toPreview(), draft.launch(), by, most));
    }

    /** Launches on the minions of a kept preview, as {@code bind} limits the request to them. Empty if that was of another request. */
    public Mono<BatchView> launchAsPreviewed(
            String name,
            Map<String, ?> body,
            Account by,
            String key,
            Jid preview,
            BiFunction<Plan, Map<String, ?>, Map<String, ?>> bind) {
        return draft(name, body, by)
                .flatMap(draft -> previews.kept(preview, draft.toPreview())
                        .flatMap(plan -> submissions.submitLaunch(
                                draft.by(by.name(), key, bind.apply(plan, draft.request())), by)));
    }

    private Mono<Draft> draft(String name, Map<String, ?> body, Account by) {
        return templates.run(() -> draft(templates.requireLaunchable(name, by), body, null));
    }

    /** Throws {@link BadRequest}. */
    public static Draft draft(Stored template, Map<String, ?> body, @Nullable String schedule) {
        var fields = new Fields(body, FIELDS, "");
        if (fields.integer("version", 1, Integer.MAX_VALUE).stream()
                .anyMatch(version -> version != template.version())) {
            throw new RequestRefused(
                    RequestRefused.Kind.WRONG_STATE,
                    "Template " + template.name() + " has changed, and is now at version " + template.version()
                            + ". Look at it again.");
        }
        Template.Filled filled = new Template(template.definition()).fill(fields.object("parameters"));
        var own = new Fields(filled.request(), filled.request().keySet(), "");
        Set<MinionId> limit = TargetReader.someOf(fields, "limit_to");
        if (limit != null) {
            Set<MinionId> allowed = requireNonNullElse(TargetReader.someOf(own, "limit_to"), limit);
            limit.stream()
                    .filter(name -> !allowed.contains(name))
                    .sorted()
                    .findFirst()
                    .ifPresent(name -> {
                        throw fields.bad(
                                "limit_to", BadRequest.show(name.value()) + " is not in the template's own limit_to.");
                    });
            filled.request()
                    .put(
                            "limit_to",
                            limit.stream().sorted().map(MinionId::value).toList());
        }
        Instant start = fields.instant("not_before");
        if (start != null) {
            if (start.isBefore(requireNonNullElse(own.instant("not_before"), Instant.MIN))) {
                throw fields.bad("not_before", "it is earlier than the template's own.");
            }
            filled.request().put("not_before", start.toString());
        }
        return new Draft(
                filled.request(),
                new Launch(template.name(), template.version(), schedule, filled.secrets()),
                fields.text("comment"));
    }
}
