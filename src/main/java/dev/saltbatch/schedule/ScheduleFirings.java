package dev.saltbatch.schedule;

import dev.saltbatch.batch.model.Jid;
import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.state.StoreUnavailable;
import dev.saltbatch.definition.Catalog;
import dev.saltbatch.definition.Stored;
import dev.saltbatch.logging.Redacted;
import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.ControlsRequest;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.request.Submission;
import dev.saltbatch.rollout.RolloutSubmissions;
import dev.saltbatch.schedule.ScheduleRepository.Due;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.sql.Sql;
import dev.saltbatch.webhook.WebhookStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Service;

/** Fires schedules. Every replica tries; one transaction moves the schedule on, stores the batch and records the firing. */
@Service
public class ScheduleFirings {
    /** The least that a firing may be late: replicas look once a second. */
    private static final Duration PUNCTUAL = Duration.ofSeconds(10);

    /** The least time that its batch gets for its ping. */
    private static final Duration FOR_THE_PING = Duration.ofMinutes(5);

    private static final Logger log = LoggerFactory.getLogger(ScheduleFirings.class);

    private final Schedules schedules;
    private final RolloutSubmissions submissions;
    private final ScheduleRepository store;
    private final FiringRepository firings;
    private final WebhookStore webhooks;
    private final Sql sql;
    private final InstantSource clock;

    ScheduleFirings(
            Schedules schedules,
            RolloutSubmissions submissions,
            ScheduleRepository store,
            FiringRepository firings,
            WebhookStore webhooks,
            Sql sql,
            InstantSource clock) {
        this.schedules = schedules;
        this.submissions = submissions;
        this.store = store;
        this.firings = firings;
        this.webhooks = webhooks;
        this.sql = sql;
        this.clock = clock;
    }

    @Scheduled(fixedDelay = 1, timeUnit = TimeUnit.SECONDS)
    void fireNow() {
        try {
            fire(clock.instant());
        } catch (StoreUnavailable away) {
            log.debug("The database does not answer; schedules wait.");
        }
    }

    /** Deals with every firing that is due by then. */
    public void fire(Instant now) {
        Set<String> stuck = new HashSet<>();
        for (List<Due> all = store.findDue(now);
                !all.isEmpty();
                all = store.findDue(now).stream()
                        .filter(due -> !stuck.contains(due.schedule()))
                        .toList()) {
            for (Due due : all) {
                try {
                    fire(due, now);
                } catch (StoreUnavailable away) {
                    throw away;
                } catch (RuntimeException e) {
                    stuck.add(due.schedule());
                    log.error("Schedule {} cannot be fired.", due.schedule(), Redacted.of(e));
                }
            }
        }
    }

    private void fire(Due due, Instant now) {
        var catalog = new Catalog();
        Stored stored = catalog.get(schedules, due.schedule());
        if (stored == null) {
            return;
        }
        Schedule schedule = Schedules.read(stored.definition(), catalog);
        Instant next = schedule.after(due.at());
        boolean overtaken = next != null && !next.isAfter(now);
        String excuse = due.lostUntil() != null && !due.at().isAfter(due.lostUntil())
                ? "The database was restored, so it may have run already."
                : now.isAfter(due.at().plus(Collections.max(List.of(schedule.catchUp(), PUNCTUAL))))
                        ? "It was "
                                + Text.seconds(Duration.between(due.at(), now).truncatedTo(ChronoUnit.SECONDS))
                                + " late; catch_up is " + Text.seconds(schedule.catchUp()) + "."
                        : overtaken ? "Its next time had come too." : null;
        Supplier<Firing> outcome = excuse != null
                ? () -> new Firing(due.at(), Firing.SKIPPED, null, excuse)
                : launch(due, stored, catalog, now);
        boolean announce = !overtaken
                || firings.findLatest(due.schedule(), 1).stream()
                        .noneMatch(last -> last.outcome().equals(Firing.SKIPPED));
        sql.commit(() -> store.moveOn(due.schedule(), due.version(), due.at(), next) == 1
                        ? Optional.of(record(due, outcome.get(), announce))
                        : Optional.<Firing>empty())
                .filter(firing -> !firing.outcome().equals(Firing.LAUNCHED) && announce)
                .ifPresent(firing -> log.warn(
                        "Schedule {} {} its firing of {}. {}",
                        due.schedule(),
                        firing.outcome(),
                        due.at(),
                        firing.text()));
    }

    private Firing record(Due due, Firing firing, boolean announce) {
        firings.add(due.schedule(), due.at(), firing.outcome(), firing.batch(), firing.text());
        if (announce) {
            webhooks.announceFiring(due.schedule(), due.at(), firing.outcome(), firing.text());
        }
        return firing;
    }

    /** Checks the launch now, and returns what is left to do inside the transaction. */
    private Supplier<Firing> launch(Due due, Stored stored, Catalog catalog, Instant now) {
        Schedule schedule = Schedules.read(stored.definition(), catalog);
        Function<RuntimeException, Firing> failure =
                e -> new Firing(due.at(), Firing.FAILED, null, "Nothing ran. " + e.getMessage());
        try {
            Stored template = schedules.templateOf(schedule, catalog);
            Submission draft = schedules.launchOf(stored, template, due.at(), catalog);
            ControlsRequest asked = draft.request().first().controls();
            Instant latest = Collections.max(List.of(due.at().plus(schedule.catchUp()), now.plus(FOR_THE_PING)));
            String startBy = latest.truncatedTo(ChronoUnit.SECONDS).toString();
            Submission launch =
                    asked.calendar() != null || asked.notBefore() != null || asked.approval() || asked.startBy() != null
                            ? draft
                            // so that an outage or a freeze does not make it run hours late
                            : draft.with(draft.request().with("start_by", startBy));
            Supplier<Jid> insert = submissions.prepare(launch, "schedule:" + due.schedule(), due.editor());
            String launched = "Launched version " + template.version() + " of " + schedule.template() + ".";
            return () -> firings.findAtWork(due.schedule())
                    .map(last -> new Firing(
                            due.at(), Firing.SKIPPED, null, "Its last rollout, " + last + ", had not ended."))
                    .orElseGet(() -> {
                        try {
                            Jid batch = insert.get();
                            return new Firing(due.at(), Firing.LAUNCHED, batch.value(), launched);
                        } catch (BadRequest | RequestRefused e) {
                            return failure.apply(e);
                        }
                    });
        } catch (BadRequest | SetupException e) {
            return () -> failure.apply(e);
        }
    }
}
