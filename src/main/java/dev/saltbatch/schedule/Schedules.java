package dev.saltbatch.schedule;

import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Masks;
import dev.saltbatch.definition.Named;
import dev.saltbatch.definition.Part;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.NewFields;
import dev.saltbatch.request.Submission;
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
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.springframework.core.annotation.Order;
import org.springframework.data.domain.Limit;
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
    private final Calendars calendars;
    private final BatchSubmissions submissions;

    Schedules(
            ScheduleRepository schedules,
            FiringRepository firings,
            BatchCipher cipher,
            Sql sql,
            Templates templates,
            Calendars calendars,
            BatchSubmissions submissions,
            DatabaseThreads database,
            InstantSource clock) {
        super("schedule", database, clock);
        this.schedules = schedules;
        this.firings = firings;
        this.json = new SealedJson(cipher, "schedule");
        this.sql = sql;
        this.templates = templates;
        this.calendars = calendars;
        this.submissions = submissions;
    }

    @Override
    protected Stream<Stored> find(Part part) {
        return schedules
                .findByNameGreaterThanAndNameContainingIgnoreCaseOrderByName(
                        part.after(), part.search(), Limit.of(part.most()))
                .stream()
                .map(row -> row.toView(json));
    }

    @Override
    protected Optional<Stored> find(String name) {
        return schedules.findById(name).map(row -> row.toView(json));
    }

    /** A firing that is under way ends first, so that its time cannot become the next one again. */
    @Override
    protected List<Stored> save(List<Edit> edits) {
        sql.run(jdbc -> jdbc.sql("SELECT name FROM schedule WHERE name = ANY(?) FOR NO KEY UPDATE")
                .param(edits.stream().map(Edit::name).toArray(String[]::new))
                .query()
                .singleColumn());
        List<ScheduleEntity> rows = edits.stream()
                .map(edit -> new ScheduleEntity(edit, clock.instant(), json))
                .toList();
        return schedules.saveAllAndFlush(rows).stream()
                .map(row -> row.toView(json))
                .toList();
    }

    @Override
    protected void remove(List<String> names, Account by) {
        schedules.remove(names);
    }

    static Schedule read(Map<String, ?> definition, Catalog catalog) {
        return catalog.once(definition, Schedule.class, Schedule::read);
    }

    @Override
    protected void checkAlone(Map<String, ?> definition, Catalog catalog) {
        NewFields.check(new Fields(definition), Schedule.Body.class);
        read(definition, catalog);
    }

    @Override
    protected void checkInPlace(Stored stored, Catalog catalog) {
        Schedule schedule = read(stored.definition(), catalog);
        Stored template = templateOf(schedule, catalog);
        if (schedule.enabled()) {
            Templates.Specs specs = catalog.once(
                    stored.definition(),
                    Templates.Specs.class,
                    unused -> new Templates.Specs(submissions.specsOf(
                            launchOf(stored, template, clock.instant(), catalog).request())));
            specs.all().forEach(spec -> calendars.hoursFor(spec.controls(), catalog));
        }
    }

    /** What it submits at that time. Throws {@link BadRequest}, and blocks. */
    Submission launchOf(Stored stored, Stored template, Instant time, Catalog catalog) {
        Schedule schedule = read(stored.definition(), catalog);
        return Launches.draft(
                template,
                catalog,
                schedule.parameters(),
                secretsOf(stored.name(), stored.definition(), catalog),
                stored.name(),
                schedule.dateOf(time));
    }

    /** Why it would fail at its next time, as it does after some changes to its template or its calendar. */
    @Override
    protected Optional<String> warning(Stored schedule, Catalog catalog) {
        try {
            checkInPlace(schedule, catalog);
            return Optional.empty();
        } catch (BadRequest e) {
            return Optional.of("Schedule " + schedule.name() + " will fail and run nothing. " + e.getMessage());
        }
    }

    @Override
    protected Stream<Named> uses(Stored stored, Catalog catalog) {
        Schedule schedule = read(stored.definition(), catalog);
        return Stream.concat(
                Stream.of(new Named(templates, schedule.template())),
                Stream.ofNullable(catalog.get(templates, schedule.template()))
                        .flatMap(template -> templates.calendarsOf(template, schedule.parameters(), catalog)));
    }

    Stored templateOf(Schedule schedule, Catalog catalog) {
        Stored template = catalog.get(templates, schedule.template());
        if (template == null) {
            throw new BadRequest("template", BadRequest.show(schedule.template()) + " is not stored.");
        }
        return template;
    }

    /** The parameters that the template calls secret, and those whose present values were stored as secrets under that name. */
    @Override
    protected Set<String> secretsOf(String name, Map<String, ?> definition, Catalog catalog) {
        Schedule schedule = read(definition, catalog);
        Stored template = catalog.get(templates, schedule.template());
        var secrets =
                new TreeSet<>(template == null ? List.<String>of() : Masks.secretParameters(template.definition()));
        Stored stored = catalog.get(this, name);
        if (stored != null) {
            Schedule before = read(stored.definition(), catalog);
            Set<String> recorded = stored.secrets();
            before.parameters().forEach((parameter, value) -> {
                if ((recorded == null
                                ? templates.wasEverSecret(before.template(), parameter)
                                : recorded.contains(parameter))
                        && StoredJson.write(value)
                                .equals(StoredJson.write(schedule.parameters().get(parameter)))) {
                    secrets.add(parameter);
                }
            });
        }
        secrets.retainAll(schedule.parameters().keySet());
        return secrets;
    }

    /** A parameter that the template no longer has may have been a secret one. */
    @Override
    protected Map<String, ?> masked(Stored stored, Catalog catalog) {
        Schedule schedule = read(stored.definition(), catalog);
        Stored template = catalog.get(templates, schedule.template());
        Set<String> secrets = secretsOf(stored.name(), stored.definition(), catalog);
        List<List<String>> paths = schedule.parameters().keySet().stream()
                .filter(parameter -> secrets.contains(parameter)
                        || template == null
                        || !Template.of(template.definition(), catalog).isPlain(parameter))
                .map(parameter -> List.of("parameters", parameter))
                .toList();
        return SecretMask.over(new SecretPlaces(paths).maskIn(stored.definition()));
    }

    @Override
    protected Map<String, ?> visibleTo(Account by, Stored stored, Catalog catalog) {
        var shown = new LinkedHashMap<String, Object>(masked(stored, catalog));
        if (!seesParameters(by, stored, catalog)) {
            shown.remove("parameters");
        }
        return shown;
    }

    private boolean seesParameters(Account by, Stored stored, Catalog catalog) {
        Stored template =
                catalog.get(templates, read(stored.definition(), catalog).template());
        return by.isUnlimited() || by.auditor() || (template != null && templates.mayLaunch(by, template, catalog));
    }

    @Override
    protected Map<String, ?> status(Account by, Stored stored, Catalog catalog) {
        var status = new LinkedHashMap<String, Object>();
        if (seesParameters(by, stored, catalog)) {
            warning(stored, catalog).ifPresent(text -> status.put("warning", text));
        }
        status.put("next", read(stored.definition(), catalog).next(clock.instant(), NEXT));
        status.put("history", firings.findLatest(stored.name(), HISTORY));
        return status;
    }

    /** A schedule's next firing. */
    public record Next(String schedule, Instant at) {}

    /** Of those that fire before that time, earliest first. */
    public Mono<List<Next>> firingBefore(Instant time) {
        return database.run(() -> schedules.findDue(time).stream()
                .map(due -> new Next(due.schedule(), due.at()))
                .toList());
    }

    /** A firing that failed or was skipped, and why. */
    public record Missed(String schedule, Instant at, String text) {}

    /** Of the schedules whose latest firing was one of those, and after that time. Newest first. */
    public Mono<List<Missed>> missedSince(Instant time) {
        return database.run(() -> firings.findMissed(time));
    }

    /** Newest first. */
    public Mono<List<Firing>> history(String name, int limit) {
        return run(() -> firings.findLatest(require(name, new Catalog()).name(), limit));
    }
}
