package dev.saltbatch.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.saltbatch.logging.Redacted;
import dev.saltbatch.request.Launch;
import dev.saltbatch.salt.format.SecretPlaces;
import dev.saltbatch.setup.SetupException;
import dev.saltbatch.store.crypto.BatchCipher;
import dev.saltbatch.store.format.StoredJson;
import dev.saltbatch.store.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.stereotype.Component;
import tools.jackson.databind.JsonNode;

/**
 * Narrows each secret of an earlier release's launch from its whole text to its own part, by holding the request against the
 * template's version. It runs before the replica serves. A row that cannot be read stays as it is for the next start.
 */
@Component
record OldSecretPlaces(Sql sql, BatchCipher cipher) implements SmartInitializingSingleton {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{params\\.([^{}]*+)}");
    private static final Logger log = LoggerFactory.getLogger(OldSecretPlaces.class);

    @SuppressWarnings("ArrayRecordComponent") // rows are never compared
    record Row(String launch, boolean undoes, byte[] request) {}

    @Override
    public void afterSingletonsInstantiated() {
        for (String jid : sql.run(jdbc -> jdbc.sql("SELECT jid FROM batch WHERE whole_secrets")
                .query((row, number) -> row.getString(1))
                .list())) {
            try {
                sql.update(
                        "UPDATE batch SET launch = ?, whole_secrets = false WHERE jid = ? AND whole_secrets",
                        StoredJson.write(narrowed(jid)),
                        jid);
            } catch (SetupException missingKey) {
                log.debug("The key of batch {} is missing.", jid);
            } catch (RuntimeException e) {
                log.warn("The secrets of batch {} stay masked with their whole texts.", jid, Redacted.of(e));
            }
        }
    }

    private Launch narrowed(String jid) {
        Row row =
                sql.run(jdbc -> jdbc.sql("SELECT launch, kind = 'rollback' AS undoes, request FROM batch WHERE jid = ?")
                        .param(jid)
                        .query(Row.class)
                        .single());
        Launch launch = StoredJson.read(row.launch(), Launch.class);
        JsonNode request = open(jid, row.request());
        JsonNode template = open(
                "template " + launch.template(),
                sql.run(jdbc -> jdbc.sql("SELECT definition FROM template WHERE name = ? AND version = ?")
                        .params(launch.template(), launch.version())
                        .query((found, number) -> found.getBytes(1))
                        .single()));
        var paths = new ArrayList<List<String>>();
        for (List<String> path : launch.secrets()) {
            JsonNode field = template.path("request")
                    .path(row.undoes() && path.get(0).equals("steps") ? "rollback" : path.get(0));
            JsonNode written = at(field, path.subList(1, path.size()));
            JsonNode filled = at(request, path);
            List<String> ranges = written.isString() && filled.isString()
                    ? rangesIn(
                            written.stringValue(),
                            filled.stringValue(),
                            name -> template.path("parameters")
                                    .path(name)
                                    .path("secret")
                                    .asString("")
                                    .strip()
                                    .equalsIgnoreCase("true"))
                    : List.of();
            if (ranges.isEmpty()) {
                paths.add(path);
            }
            ranges.forEach(range ->
                    paths.add(Stream.concat(path.stream(), Stream.of(range)).toList()));
        }
        return new Launch(launch.template(), launch.version(), launch.schedule(), paths, launch.series());
    }

    private JsonNode open(String owner, byte[] sealed) {
        return StoredJson.read(new String(cipher.open(owner, sealed), UTF_8), JsonNode.class);
    }

    private static JsonNode at(JsonNode node, List<String> path) {
        return path.isEmpty()
                ? node
                : at(
                        node.isArray() ? node.path(Integer.parseInt(path.get(0))) : node.path(path.get(0)),
                        path.subList(1, path.size()));
    }

    /** Empty if the filled text could have come about in two ways: a wrong guess would show a part of the secret. */
    static List<String> rangesIn(String written, String filled, Predicate<String> isSecret) {
        List<String> names =
                PLACEHOLDER.matcher(written).results().map(use -> use.group(1)).toList();
        List<List<String>> readings = Stream.of("(.*)", "(.*?)")
                .map(value -> Stream.of(PLACEHOLDER.split(written, -1))
                        .map(com.google.re2j.Pattern::quote)
                        .collect(Collectors.joining(value, "(?s)", "")))
                .map(pattern -> com.google.re2j.Pattern.compile(pattern).matcher(filled))
                .filter(com.google.re2j.Matcher::matches)
                .map(found -> IntStream.range(0, names.size())
                        .filter(at -> isSecret.test(names.get(at)))
                        .mapToObj(at -> SecretPlaces.range(found.start(at + 1), found.end(at + 1)))
                        .toList())
                .distinct()
                .toList();
        return readings.size() == 1 ? readings.get(0) : List.of();
    }
}
