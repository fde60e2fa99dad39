package dev.saltbatch.template;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Edit;
import dev.saltbatch.definition.Masks;
import dev.saltbatch.definition.SealedJson;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.BatchRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.LauncherRoles;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.submission.BatchSubmissions;
import dev.saltbatch.submission.RequestRights;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores templates. */
@Service
@Order(2)
public class Templates extends Definitions implements LauncherRoles {
    private final TemplateRepository templates;
    private final SealedJson json;
    private final Sql sql;
    private final BatchSubmissions submissions;
    private final Calendars calendars;

    Templates(
            TemplateRepository templates,
            BatchCipher cipher,
            Sql sql,
            BatchSubmissions submissions,
            Calendars calendars,
            DatabaseThreads database,
            InstantSource clock) {
        super("template", database, clock);
        this.templates = templates;
        this.json = new SealedJson(cipher, "template");
        this.sql = sql;
        this.submissions = submissions;
        this.calendars = calendars;
    }

    @Override
    protected Stream<Stored> findAll() {
        return templates.findLatest().stream().map(row -> row.toView(json));
    }

    @Override
    protected Optional<Stored> find(String name) {
        return templates.findLatest(name).map(row -> row.toView(json));
    }

    /** Adds a version. */
    @Override
    protected Stored save(Edit edit) {
        return sql.commit(() -> {
            if (edit.replaced() != null && templates.retire(edit.name(), edit.replaced()) == 0) {
                throw new OptimisticLockingFailureException("It is no longer the latest version.");
            }
            return templates
                    .saveAndFlush(new TemplateEntity(edit, templates.findLastVersion(edit.name()) + 1, json))
                    .toView(json);
        });
    }

    @Override
    protected void remove(String name) {
        sql.commit(() -> templates.retire(name, templates.findLastVersion(name)));
    }

    @Override
    protected void checkAlone(Map<String, ?> definition) {
        Map<String, Object> sample = new Template(definition).sample();
        inRequest(() -> submissions.check(BatchRequest.read(sample)));
    }

    @Override
    protected void checkInPlace(String name, Map<String, ?> definition) {
        Map<String, Object> sample = new Template(definition).sample();
        inRequest(() ->
                calendars.hoursFor(submissions.check(BatchRequest.read(sample)).controls()));
    }

    private static void inRequest(Runnable check) {
        try {
            check.run();
        } catch (BadRequest e) {
            throw e.under("request.");
        }
    }

    @Override
    protected Map<String, ?> masked(String name, Map<String, ?> definition) {
        return Masks.overTemplate(definition);
    }

    /** A viewer sees no arguments, so only auditors and those who may launch it see its request. */
    @Override
    protected Stored shownTo(Account by, Stored stored) {
        Map<String, @Nullable Object> shown = Masks.overTemplate(stored.definition());
        if (!by.auditor() && !mayLaunch(by, stored)) {
            shown.keySet().retainAll(List.of("description"));
        }
        return stored.showing(shown);
    }

    public boolean mayLaunch(Account by, Stored template) {
        if (by.isUnlimited() || by.launches(template.name())) {
            return true;
        }
        try {
            BatchRequest sample = BatchRequest.read(new Template(template.definition()).sample());
            RequestRights.require(by, sample, submissions.check(sample));
            return true;
        } catch (RequestRefused | BadRequest no) {
            return false;
        }
    }

    public Mono<Stored> get(String name, long version, Account by) {
        return run(() -> Optional.of(name)
                .filter(Text::isStorable)
                .flatMap(valid -> templates.findById(new TemplateEntity.Key(valid, version)))
                .map(row -> shownTo(by, row.toView(json)))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND,
                        "Template " + BadRequest.show(name) + " has no version " + version + ".")));
    }

    /** Whether any version of the template has had that parameter as a secret. Blocks. */
    public boolean wasEverSecret(String name, String parameter) {
        return templates.findVersions(name).stream()
                .anyMatch(row ->
                        Masks.secretParameters(row.toView(json).definition()).contains(parameter));
    }

    @Override
    protected Optional<String> use(String name) {
        return templates
                .findUser(name)
                .map(schedule -> "Template " + name + " is used by schedule " + schedule + ". Delete that first.");
    }

    @Override
    public Mono<Map<String, List<String>>> byTemplate() {
        return database.runInFilter(() -> templates.findRoles().stream()
                .collect(Collectors.toMap(
                        TemplateRepository.Roles::name,
                        roles -> List.of(StoredJson.read(roles.json(), String[].class)))));
    }

    /** The template without its secrets, for an account that may launch it. */
    public Mono<Stored> toLaunch(String name, Account by) {
        return run(() -> shownTo(by, requireLaunchable(name, by)));
    }

    /** Blocks. */
    Stored requireLaunchable(String name, Account by) {
        Stored template = require(name);
        if (!mayLaunch(by, template)) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN, by.name() + " may not launch the template " + name + ".");
        }
        return template;
    }
}
