package dev.saltbatch.template;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.calendar.Calendars;
import dev.saltbatch.definition.Definitions;
import dev.saltbatch.definition.Masks;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.schedule.ScheduleStore;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.LauncherRoles;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.submission.BatchSubmissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** Stores templates. */
@Service
public class Templates extends Definitions implements LauncherRoles {
    private final TemplateStore store;
    private final ScheduleStore schedules;
    private final BatchSubmissions submissions;
    private final Calendars calendars;

    Templates(
            TemplateStore store,
            ScheduleStore schedules,
            BatchSubmissions submissions,
            Calendars calendars,
            DatabaseThreads database) {
        super("template", store, database);
        this.store = store;
        this.schedules = schedules;
        this.submissions = submissions;
        this.calendars = calendars;
    }

    @Override
    protected void checkAlone(Map<String, ?> definition) {
        Map<String, Object> sample = new Template(definition).sample();
        inRequest(() -> submissions.check(sample));
    }

    @Override
    protected void checkInPlace(Map<String, ?> definition) {
        Map<String, Object> sample = new Template(definition).sample();
        inRequest(() -> calendars.hoursFor(submissions.check(sample).controls()));
    }

    private static void inRequest(Runnable check) {
        try {
            check.run();
        } catch (BadRequest e) {
            throw e.under("request.");
        }
    }

    @Override
    protected Map<String, ?> masked(Map<String, ?> definition) {
        return Masks.overTemplate(definition);
    }

    /** A viewer sees no arguments, so only those who may launch it see its request. */
    @Override
    protected Stored shownTo(Account by, Stored stored) {
        Map<String, @Nullable Object> shown = Masks.overTemplate(stored.definition());
        if (!mayLaunch(by, stored)) {
            shown.keySet().retainAll(List.of("description"));
        }
        return stored.showing(shown);
    }

    public boolean mayLaunch(Account by, Stored template) {
        if (by.isUnlimited() || by.launches(template.name())) {
            return true;
        }
        try {
            Map<String, Object> sample = new Template(template.definition()).sample();
            BatchSubmissions.requireOperator(by, sample, submissions.check(sample));
            return true;
        } catch (RequestRefused | BadRequest no) {
            return false;
        }
    }

    public Mono<Stored> get(String name, long version, Account by) {
        return run(() -> shownTo(
                by,
                Optional.of(name)
                        .filter(Text::isStorable)
                        .flatMap(valid -> store.find(valid, version))
                        .orElseThrow(() -> new RequestRefused(
                                RequestRefused.Kind.NOT_FOUND,
                                "Template " + BadRequest.show(name) + " has no version " + version + "."))));
    }

    @Override
    protected Optional<String> use(String name) {
        return schedules.namesUsing(name).stream()
                .findFirst()
                .map(schedule -> "Template " + name + " is used by schedule " + schedule + ". Delete that first.");
    }

    @Override
    public Mono<Map<String, List<String>>> byTemplate() {
        return database.run(store::launcherRoles)
                .onErrorMap(
                        StoreUnavailable.class,
                        away -> new ResponseStatusException(HttpStatus.SERVICE_UNAVAILABLE, away.getMessage()));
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
