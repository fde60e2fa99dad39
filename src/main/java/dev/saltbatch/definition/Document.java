package dev.saltbatch.definition;

import static java.util.Objects.requireNonNull;

import dev.saltbatch.request.Fields;
import dev.saltbatch.request.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An object that says by its kind and name which definition it is. {@code fields} are all but the kind. */
record Document(Named named, Map<String, ?> fields, String prefix) {
    static final int MOST = 20_000;

    /** Those of a list, in the order of {@code kinds}. */
    static List<Document> in(Value list, List<Definitions> kinds) {
        if (list.list().size() > MOST || !list.list().stream().allMatch(Map.class::isInstance)) {
            throw list.bad("give up to " + MOST + " objects, each with kind and name.");
        }
        List<String> words = kinds.stream().map(kind -> kind.kind).toList();
        var seen = new HashSet<Named>();
        var documents = new ArrayList<Document>();
        for (Object item : list.list()) {
            var given = new LinkedHashMap<String, Object>(new Value(list.field(), item).object());
            var fields = new Fields(given, list.field() + "[" + documents.size() + "].");
            boolean hasKind = fields.get("kind").text() != null;
            if (!hasKind || fields.get("name").text() == null) {
                throw fields.bad(
                        hasKind ? "name" : "kind",
                        "is missing. Each document needs a name, and one of these as its kind: "
                                + String.join(", ", words) + ".");
            }
            var named = new Named(
                    kinds.get(words.indexOf(fields.get("kind").choice("", words))),
                    requireNonNull(fields.get("name").text()));
            if (!seen.add(named)) {
                throw fields.bad("name", "an earlier document is " + named + " too.");
            }
            given.remove("kind");
            documents.add(new Document(named, given, fields.prefix()));
        }
        documents.sort(Comparator.comparingInt(one -> kinds.indexOf(one.named().kind())));
        return documents;
    }

    /** Never the fields, which may be secret. */
    @Override
    public String toString() {
        return named.toString();
    }
}
