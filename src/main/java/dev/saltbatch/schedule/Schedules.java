package dev.saltbatch.schedule;

import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Masks;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.salt.format.SecretMask;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.template.Launches;
import dev.saltbatch.template.Template;
import dev.saltbatch.template.Templates;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores schedules. {@link ScheduleFirings} fires them. */
@Service
@Order(3)
public class Schedules extends Definitions {
    private static final int NEXT = 5;
    private static final int HISTORY = 20;

    private final ScheduleRepository schedules;
    private final FiringRepository firings;
    private final SealedJson json;
    private final Sql sql;
    private final Templates templates;
    private final BatchSubmissions submissions;

    Schedules(
            ScheduleRepository schedules,
            FiringRepository firings,
            BatchCipher cipher,
            Sql sql,
            Templates templates,
            BatchSubmissions submissions,
            DatabaseThreads database,
            InstantSource clock) {
        super("schedule", database, clock);
        this.schedules = schedules;
        this.firings = firings;
        this.json = new SealedJson(cipher, "schedule");
        this.sql = sql;
        this.templates = templates;
        this.submissions = submissions;
    }

    @Override
    protected Stream<Stored> findAll() {
        return schedules.findAllByOrderByName().stream().map(row -> row.toView(json));
    }

    @Override
    protected Optional<Stored> find(String name) {
        return schedules.findById(name).map(row -> row.toView(json));
    }

    @Override
    protected Stored save(Edit edit) {
        return sql.commit(() -> schedules.saveAndFlush(
                        new ScheduleEntity(edit, secretsOf(edit.name(), Schedule.read(edit.definition())), json)))
                .toView(json);
    }

    @Override
    protected void remove(String name) {
        sql.commit(() -> schedules.remove(name));
    }

    @Override
    protected void checkAlone(Map<String, ?> definition) {
        Schedule.read(definition);
    }

    @Override
    protected void checkInPlace(String name, Map<String, ?> definition) {
        Schedule schedule = Schedule.read(definition);
        Stored template = templateOf(schedule);
        if (schedule.enabled()) {
            submissions.check(Launches.draft(
                            template,
                            schedule.parameters(),
                            secretsOf(name, schedule),
                            "",
                            schedule.dateOf(clock.instant()))
                    .request());
        }
    }

    /** Why it would fail at its next time, as it does after some changes to its template. Blocks. */
    private Optional<String> warning(Stored schedule) {
        try {
            checkInPlace(schedule.name(), schedule.definition());
            return Optional.empty();
        } catch (BadRequest e) {
            return Optional.of("Schedule " + schedule.name() + " will fail and run nothing. " + e.getMessage());
        }
    }

    /** The same for all of a template's schedules. */
    @Override
    protected @Nullable String warningAfter(Change change) {
        return !change.kind().equals("template")
                ? null
                : schedules.findUsers(change.stored().name()).stream()
                        .flatMap(name -> warning(require(name)).stream())
                        .reduce((first, second) -> first + " " + second)
                        .orElse(null);
    }

    Stored templateOf(Schedule schedule) {
        Stored template = templates.stored(schedule.template());
        if (template == null) {
            throw new BadRequest("template", BadRequest.show(schedule.template()) + " is not stored.");
        }
        return template;
    }

    /** The parameters that the template calls secret, and those whose present values were stored as secrets under that name. Blocks. */
    Set<String> secretsOf(String name, Schedule schedule) {
        Stored template = templates.stored(schedule.template());
        var secrets =
                new TreeSet<>(template == null ? List.<String>of() : Masks.secretParameters(template.definition()));
        schedules.findById(name).ifPresent(row -> {
            Schedule before = Schedule.read(row.toView(json).definition());
            before.parameters().forEach((parameter, value) -> {
                if (StoredJson.write(value)
                                .equals(StoredJson.write(schedule.parameters().get(parameter)))
                        && row.hasAsSecret(parameter)
                                .orElseGet(() -> templates.wasEverSecret(before.template(), parameter))) {
                    secrets.add(parameter);
                }
            });
        });
        secrets.retainAll(schedule.parameters().keySet());
        return secrets;
    }

    /** A parameter that the template no longer has may have been a secret one. */
    @Override
    protected Map<String, ?> masked(String name, Map<String, ?> definition) {
        Schedule schedule = Schedule.read(definition);
        Stored stored = templates.stored(schedule.template());
        Template template = stored == null ? null : new Template(stored.definition());
        Set<String> secrets = secretsOf(name, schedule);
        List<List<String>> paths = schedule.parameters().keySet().stream()
                .filter(parameter -> secrets.contains(parameter) || template == null || !template.isPlain(parameter))
                .map(parameter -> List.of("parameters", parameter))
                .toList();
        return SecretMask.over(new SecretPlaces(paths).maskIn(definition));
    }

    @Override
    protected Stored shownTo(Account by, Stored stored) {
        Schedule schedule = Schedule.read(stored.definition());
        Stored template = templates.stored(schedule.template());
        var shown = new LinkedHashMap<String, Object>(masked(stored.name(), stored.definition()));
        if (!by.isUnlimited() && !by.auditor() && (template == null || !templates.mayLaunch(by, template))) {
            shown.remove("parameters");
        } else {
            warning(stored).ifPresent(text -> shown.put("warning", text));
        }
        shown.put("next", schedule.next(clock.instant(), NEXT));
        shown.put("history", firings.findLatest(stored.name(), HISTORY));
        return stored.showing(shown);
    }

    /** Newest first. */
    public Mono<List<Firing>> history(String name, int limit) {
        return run(() -> firings.findLatest(require(name).name(), limit));
    }
}
