package dev.saltbatch.definition;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.request.BadRequest;
import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import dev.saltbatch.security.Account;
import dev.saltbatch.store.sql.Sql;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;
import reactor.core.publisher.Mono;

/** Stores the documents of a file, all or none. */
@Service
public class DefinitionFiles {
    private static final int MOST = 500;

    @Schema(requiredProperties = "documents")
    public record Body(
            @Schema(description = "Each has kind and name.", implementation = Map[].class)
            Value documents,

            boolean dryRun) {}

    private record Document(int number, Definitions kind, String name, Map<String, ?> body) {
        <T> T named(Supplier<T> work) {
            try {
                return work.get();
            } catch (BadRequest e) {
                throw e.under("documents[" + number + "].");
            }
        }
    }

    /** In their {@code @Order}, which is that in which they can name each other. */
    private final List<Definitions> kinds;

    private final Sql sql;

    DefinitionFiles(List<Definitions> kinds, Sql sql) {
        this.kinds = kinds;
        this.sql = sql;
    }

    public Mono<List<Definitions.Change>> apply(Body body, Account by) {
        return kinds.get(0).run(() -> {
            Definitions.requireUnlimited(by);
            List<Document> documents = documentsIn(body.documents());
            documents.forEach(one -> one.named(() -> one.kind()
                    .prepare(
                            one.name(),
                            one.body(),
                            one.kind().stored(one.name())))); // slow the first time, so not in the transaction
            Supplier<List<Definitions.Change>> work = () -> store(documents, by);
            return body.dryRun() ? sql.rehearse(work) : sql.commit(work);
        });
    }

    /** The warnings come last, since a later document may mend a schedule. */
    private List<Definitions.Change> store(List<Document> documents, Account by) {
        List<Definitions.Change> changes = documents.stream()
                .map(one -> one.named(() -> one.kind().store(one.name(), one.body(), by)))
                .toList();
        return changes.stream()
                .map(change -> change.warnedOf(kinds.stream()
                        .map(kind -> kind.warningAfter(change))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null)))
                .toList();
    }

    private List<Document> documentsIn(Value list) {
        if (!(list.json() instanceof List<?> items)
                || items.isEmpty()
                || items.size() > MOST
                || !items.stream().allMatch(Map.class::isInstance)) {
            throw list.bad("give 1 to " + MOST + " objects, each with kind and name.");
        }
        List<String> words = kinds.stream().map(kind -> kind.kind).toList();
        var seen = new HashSet<String>();
        var documents = new ArrayList<Document>();
        for (Object item : items) {
            var given = new LinkedHashMap<String, Object>(new Value("documents", item).object());
            var fields = new Fields(given, "documents[" + documents.size() + "].");
            if (!fields.has("kind") || fields.get("name").text() == null) {
                throw fields.bad(
                        fields.has("kind") ? "name" : "kind",
                        "is missing. Each document needs a name, and one of these as its kind: "
                                + String.join(", ", words) + ".");
            }
            String kind = fields.get("kind").choice("", words);
            String name = requireNonNull(fields.get("name").text());
            if (!seen.add(kind + " " + name)) {
                throw fields.bad("name", "an earlier document is " + kind + " " + name + " too.");
            }
            given.remove("kind");
            documents.add(new Document(documents.size(), kinds.get(words.indexOf(kind)), name, given));
        }
        return documents.stream()
                .sorted(Comparator.comparingInt(one -> kinds.indexOf(one.kind())))
                .toList();
    }
}
