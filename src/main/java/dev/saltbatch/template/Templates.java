package dev.saltbatch.template;

import dev.saltbatch.batch.model.Text;
import dev.saltbatch.batch.spec.BatchSpec;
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
import dev.saltbatch.request.Request;
import dev.saltbatch.request.RequestRefused;
import dev.saltbatch.salt.Masters;
import dev.saltbatch.security.Account;
import dev.saltbatch.security.LauncherRoles;
import dev.saltbatch.store.DatabaseThreads;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.submission.BatchSubmissions;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.data.domain.Limit;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores templates. */
@Service
@Order(2)
public class Templates extends Definitions implements LauncherRoles {
    /** Who stored a version, and when. */
    @Schema(name = "TemplateVersion")
    public record Version(long version, String updatedBy, Instant updatedAt) {}

    /** Those of a request's batch, or of each of its phases. */
    public record Specs(List<BatchSpec> all) {}

    private final TemplateRepository templates;
    private final SealedJson json;
    private final BatchSubmissions submissions;
    private final Calendars calendars;
    private final Masters masters;

    Templates(
            TemplateRepository templates,
            BatchCipher cipher,
            BatchSubmissions submissions,
            Calendars calendars,
            Masters masters,
            DatabaseThreads database,
            InstantSource clock) {
        super("template", database, clock);
        this.templates = templates;
        this.json = new SealedJson(cipher, "template");
        this.submissions = submissions;
        this.calendars = calendars;
        this.masters = masters;
    }

    @Override
    protected Stream<Stored> find(Part part) {
        return templates.findLatest(part.after(), part.search(), Limit.of(part.most())).stream()
                .map(row -> row.toView(json));
    }

    @Override
    protected Optional<Stored> find(String name) {
        return templates.findLatest(name).map(row -> row.toView(json));
    }

    /** Adds a version of each. */
    @Override
    protected List<Stored> save(List<Edit> edits) {
        List<String> names = edits.stream().map(Edit::name).toList();
        Map<String, Long> last = templates.findLastVersions(names).stream()
                .collect(Collectors.toMap(
                        TemplateRepository.LastVersion::name, TemplateRepository.LastVersion::version));
        templates.retire(names);
        List<TemplateEntity> rows = edits.stream()
                .map(edit -> new TemplateEntity(edit, last.getOrDefault(edit.name(), 0L) + 1, clock.instant(), json))
                .toList();
        return templates.saveAllAndFlush(rows).stream()
                .map(row -> row.toView(json))
                .toList();
    }

    @Override
    protected void remove(List<String> names, Account by) {
        templates.retire(names);
    }

    @Override
    protected void checkAlone(Map<String, ?> definition, Catalog catalog) {
        Template.of(definition, catalog).checkNew();
        if (specsOf(definition, catalog).stream()
                .anyMatch(spec -> spec.controls().ignorePools() != null)) {
            throw new BadRequest(
                    "request.ignore_pools",
                    "a template cannot have it, since each use needs a person who answers for it. Leave it out.");
        }
    }

    @Override
    protected void checkInPlace(Stored template, Catalog catalog) {
        specsOf(template.definition(), catalog)
                .forEach(spec -> inRequest(() -> calendars.hoursFor(spec.controls(), catalog)));
    }

    private List<BatchSpec> specsOf(Map<String, ?> definition, Catalog catalog) {
        return catalog.once(definition, Specs.class, unused -> {
                    Map<String, Object> sample =
                            Template.of(definition, catalog).sample();
                    if (definition.get("request") instanceof Map<?, ?> typed
                            && Stream.of("master", "masters")
                                    .anyMatch(field -> typed.containsKey(field) && !sample.containsKey(field))) {
                        masters.names().stream()
                                .findFirst()
                                .ifPresent(any -> sample.put("master", any)); // a launch names it
                    }
                    return new Specs(inRequest(() -> submissions.specsOf(Request.read(sample))));
                })
                .all();
    }

    private static <T extends @Nullable Object> T inRequest(Supplier<T> check) {
        try {
            return check.get();
        } catch (BadRequest e) {
            throw e.under("request.");
        }
    }

    @Override
    protected Stream<Named> uses(Stored template, Catalog catalog) {
        return calendarsOf(template, Map.of(), catalog);
    }

    /** The calendars that a launch with those values can name. */
    public Stream<Named> calendarsOf(Stored template, Map<String, ?> values, Catalog catalog) {
        return Template.of(template.definition(), catalog).calendars(values).map(name -> new Named(calendars, name));
    }

    @Override
    protected Map<String, ?> masked(Stored template, Catalog catalog) {
        return Masks.overTemplate(template.definition());
    }

    /** A viewer sees no arguments, so only auditors and those who may launch it see its request. */
    @Override
    protected Map<String, ?> visibleTo(Account by, Stored template, Catalog catalog) {
        Map<String, @Nullable Object> shown = Masks.overTemplate(template.definition());
        if (!by.auditor() && !mayLaunch(by, template, catalog)) {
            shown.keySet().retainAll(List.of("description"));
        }
        return shown;
    }

    public boolean mayLaunch(Account by, Stored template, Catalog catalog) {
        if (by.isUnlimited() || by.launches(template.name())) {
            return true;
        }
        try {
            submissions.requireRights(
                    by,
                    Request.readAccepted(
                            Template.of(template.definition(), catalog).sample()));
            return true;
        } catch (RequestRefused | BadRequest no) {
            return false;
        }
    }

    /** A launcher is offered only those that it may launch. */
    public Mono<Some<Stored>> pageToOffer(Part part, Account by) {
        return page(
                part,
                one -> !by.isLauncher() || by.auditor() || by.launches(one.name()),
                (one, catalog) -> shownTo(by, one, catalog));
    }

    public Mono<Stored> get(String name, long version, Account by) {
        return run(() -> shownTo(by, requireVersion(name, version), new Catalog()));
    }

    /** That version with its secrets, to be stored again. It must not be shown. */
    public Mono<Stored> toRestore(String name, long version, Account by) {
        return run(() -> {
            requireUnlimited(by);
            return requireVersion(name, version);
        });
    }

    private Stored requireVersion(String name, long version) {
        return Optional.of(name)
                .filter(Text::isStorable)
                .flatMap(valid -> templates.findById(new TemplateEntity.Key(valid, version)))
                .map(row -> row.toView(json))
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND,
                        "Template " + BadRequest.show(name) + " has no version " + version + "."));
    }

    /** Newest first. A deleted template keeps its versions. */
    public Mono<List<Version>> versions(String name) {
        return run(() -> Optional.of(name)
                .filter(Text::isStorable)
                .map(templates::findHistory)
                .filter(found -> !found.isEmpty())
                .orElseThrow(() -> new RequestRefused(
                        RequestRefused.Kind.NOT_FOUND, "There is no template " + BadRequest.show(name) + ".")));
    }

    /** Whether any version of the template has had that parameter as a secret. Blocks. */
    public boolean wasEverSecret(String name, String parameter) {
        return templates.findVersions(name).stream()
                .anyMatch(row ->
                        Masks.secretParameters(row.toView(json).definition()).contains(parameter));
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
        return run(() -> shownTo(by, requireLaunchable(name, by), new Catalog()));
    }

    /** Blocks. */
    Stored requireLaunchable(String name, Account by) {
        var catalog = new Catalog();
        Stored template = require(name, catalog);
        if (!mayLaunch(by, template, catalog)) {
            throw new RequestRefused(
                    RequestRefused.Kind.FORBIDDEN, by.name() + " may not launch the template " + name + ".");
        }
        return template;
    }
}
